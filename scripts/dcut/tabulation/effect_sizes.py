"""Each tested feature's fold change, its standard error, and its shrunken value."""

from dataclasses import replace

import numpy as np

from dcut.attributes.plain import PlainTest, plain_test
from dcut.attributes.shrinkage import shrunk_effects
from dcut.attributes.tool_fit import ToolFits, fit_tool
from dcut.experiment import Experiment
from dcut.preparation.contrast import BY_LEVEL
from dcut.preparation.effects import PRIOR_COUNT
from dcut.preparation.study import Study
from dcut.runtime.arrays import Floats


def effect_sizes(study: Study, test: PlainTest | None, fits: ToolFits) -> dict[str, Floats]:
    """The columns `log2FoldChange`, `lfcSE` and `log2FoldChangeShrunk`, and any by level.

    They are those of the `test` that the calls agree with. A method without one, and a feature
    that it leaves out, keeps the comparison of the groups' means.
    """
    experiment = study.experiment
    effects = study.features["log2FoldChange"].to_numpy(float)[study.tested]
    unlogged = study.log_ratio and experiment.data_type != "counts"
    levels = {}
    if test:
        unit = _log_slope(experiment) if unlogged else 1.0
        effects, errors = (
            np.where(test.errors > 0, test.effects * unit, effects),
            test.errors * unit,
        )
        if test.profile is not None:
            rows = zip(study.contrast.coefficients(), test.profile * unit, strict=True)
            levels = {f"{BY_LEVEL}{name}": row for name, row in rows}
    else:
        if unlogged:
            logs = np.log2(experiment.normalized() + PRIOR_COUNT)
            experiment = replace(experiment, values=logs, size_factors=np.ones(logs.shape[1]))
            fits = fit_tool(experiment)
        errors = plain_test(experiment, fits).errors
    shrunk = shrunk_effects(effects, errors)
    return {"log2FoldChange": effects, "lfcSE": errors, "log2FoldChangeShrunk": shrunk, **levels}


def _log_slope(experiment: Experiment) -> Floats:
    """That of log2 between the two groups' means, which turns their difference into a log ratio."""
    values, groups = experiment.normalized(), experiment.design.groups
    low, high = np.sort([values[:, groups == g].mean(axis=1) + PRIOR_COUNT for g in (0, 1)], axis=0)
    rise = np.maximum(high / low - 1, 1e-12)
    return np.asarray(np.log1p(rise) / rise / low / np.log(2))
