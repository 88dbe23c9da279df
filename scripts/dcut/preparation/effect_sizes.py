"""The standard error of each tested feature's fold change, and its shrunken value."""

from dataclasses import replace

import numpy as np

from dcut.arrays import Floats
from dcut.attributes.plain import plain_test
from dcut.attributes.shrinkage import shrunk_effects
from dcut.preparation.effects import PRIOR_COUNT
from dcut.preparation.study import Study


def effect_sizes(study: Study) -> dict[str, Floats]:
    """The columns `lfcSE` and `log2FoldChangeShrunk`, on the scale of `log2FoldChange`."""
    experiment = study.experiment
    if study.log_ratio and experiment.data_type != "counts":
        logs = np.log2(experiment.normalized() + PRIOR_COUNT)
        experiment = replace(experiment, values=logs, size_factors=np.ones(logs.shape[1]))
    errors = plain_test(experiment).errors
    effects = study.features["log2FoldChange"].to_numpy(float)[study.tested]
    return {"lfcSE": errors, "log2FoldChangeShrunk": shrunk_effects(effects, errors)}
