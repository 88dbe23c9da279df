"""voom's fit of the true labelling, or limma's for continuous data, from either engine.

R's environment imports this, so it needs only NumPy.
"""

from dataclasses import replace
from importlib import import_module
from typing import NamedTuple, cast

import numpy as np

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
    """

    effects: Floats
    information: Floats
    variances: Floats
    moderated: Floats
    df: float
    total_df: float


class ToolFits(NamedTuple):
    """The fit of all samples; and if other groups are among them and can be left out, that of the
    compared groups alone, for the `testable` features."""

    pooled: ToolFit
    compared: ToolFit | None


def fit_tool(experiment: Experiment, engine: str = "native") -> ToolFits:
    """Both fits have the library sizes of the whole study."""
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


def _fit(part: Experiment, study: Experiment, engine: str) -> ToolFit:
    """voom's trend takes two features with reads; limma on natural logarithms stands in for it."""
    counts = part.data_type == "counts"
    if counts and np.count_nonzero(part.values.any(axis=1)) >= 2:
        voom = import_module(f"{__package__}.{engine}.voom")
        sizes = voom.library_sizes(study)
        sizes = sizes if part is study else sizes[study.design.compared]
        return cast(ToolFit, voom.fit(part, sizes))
    fit: ToolFit = import_module(f"{__package__}.{engine}.limma").fit(part)
    unit = np.log(2) if counts else 1.0
    return fit._replace(effects=fit.effects / unit, information=fit.information * unit**2)
