"""voom's fit of the true labelling, or limma's for continuous data, from either engine.

R's environment imports this, so it needs only NumPy.
"""

from dataclasses import replace
from importlib import import_module
from typing import NamedTuple, cast

import numpy as np

from dcut.attributes.joint_fit import joint_fit
from dcut.experiment import Experiment
from dcut.runtime.arrays import Bools, Floats

# With fewer reads in the compared groups, voom would take their library sizes for a change.
FEWEST_READS = 15


class ToolFit(NamedTuple):
    """What `lmFit` and `eBayes` give for the tested coefficient: log2 for counts.

    Attributes
    ----------
    variances, df
        The residual variances, and their degrees of freedom.
    moderated, total_df
        The same after moderation. A standard error is √(moderated / `information`).
    covariances, correlation
        In a joint test, where each coefficient has a row of `effects` and of `information`: each
        feature's unscaled covariance of them, and their correlation without voom's weights.
    """

    effects: Floats
    information: Floats
    variances: Floats
    moderated: Floats
    df: float
    total_df: float
    covariances: Floats | None = None
    correlation: Floats | None = None


class ToolFits(NamedTuple):
    """The fit of all samples; and if other groups are among them and can be left out, that of the
    compared groups alone, for the `testable` features."""

    pooled: ToolFit
    compared: ToolFit | None


def fit_tool(experiment: Experiment, engine: str = "native") -> ToolFits:
    """Both fits have the library sizes of the whole study."""
    if experiment.design.joint:
        return ToolFits(_fit_jointly(experiment, engine), None)
    pooled, rows = _fit(experiment, experiment, engine), testable(experiment)
    if experiment.design.estimating.all() or not rows.any():
        return ToolFits(pooled, None)
    return ToolFits(pooled, _fit(with_features(experiment, rows).compared(), experiment, engine))


def testable(experiment: Experiment) -> Bools:
    """False for features with hardly a read in the compared groups, or in one arm of them."""
    design = experiment.design
    if experiment.data_type != "counts":
        return np.ones(len(experiment.values), bool)
    arms = [design.factor == arm for arm in np.unique(design.factor[design.compared])]
    return np.asarray((experiment.values @ np.transpose(arms)).min(axis=1) >= FEWEST_READS)


def with_features(experiment: Experiment, rows: Bools) -> Experiment:
    """The experiment with these features alone."""
    if rows.all():
        return experiment
    return replace(experiment, values=experiment.values[rows], keys=experiment.keys[rows])


def _fit_jointly(experiment: Experiment, engine: str) -> ToolFit:
    """The engine gives the variances and voom's weights, which no tested column affects."""
    design = experiment.design
    first = replace(experiment, design=design.apart()[0])
    if _suits_voom(experiment):
        voom = import_module(f"{__package__}.{engine}.voom")
        values, weights = voom.weighted(first, voom.library_sizes(experiment))
    else:
        unit = np.log(2) if experiment.data_type == "counts" else 1.0
        values, weights = experiment.transformed() / unit, np.full(experiment.values.shape, unit**2)
    effects, covariances = joint_fit(values, weights, design)
    columns = design.without_nuisance(design.tested.T)
    unweighted = np.linalg.inv(columns @ columns.T)
    return _fit(first, first, engine)._replace(
        effects=effects,
        information=1 / np.diagonal(covariances, axis1=1, axis2=2).T,
        covariances=covariances,
        correlation=unweighted / np.sqrt(np.outer(*[np.diag(unweighted)] * 2)),
    )


def _suits_voom(experiment: Experiment) -> bool:
    """Its trend takes two features with reads; else limma on natural logarithms stands in."""
    return experiment.data_type == "counts" and bool(experiment.values.any(axis=1).sum() > 1)


def _fit(part: Experiment, study: Experiment, engine: str) -> ToolFit:
    if _suits_voom(part):
        voom = import_module(f"{__package__}.{engine}.voom")
        sizes = voom.library_sizes(study)
        sizes = sizes if part is study else sizes[study.design.compared]
        return cast(ToolFit, voom.fit(part, sizes))
    fit: ToolFit = import_module(f"{__package__}.{engine}.limma").fit(part)
    unit = np.log(2) if part.data_type == "counts" else 1.0
    return fit._replace(effects=fit.effects / unit, information=fit.information * unit**2)
