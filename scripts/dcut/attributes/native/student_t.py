"""Student's t with pooled variance; with pairs as blocks it is the paired t."""

import numpy as np

from dcut.arrays import Bools, Floats
from dcut.attributes.native.design import antisymmetric
from dcut.attributes.native.linear import linear_model, ratio
from dcut.attributes.scales import centred
from dcut.attributes.table import Statistic
from dcut.experiment import Experiment


def prepare(experiment: Experiment) -> Statistic:
    """t = effect / standard error, in the model with blocks."""
    model = linear_model(centred(experiment.transformed(), experiment.blocks), experiment.blocks)

    def statistic(labels: Bools) -> Floats:
        fit = model(labels)
        return ratio(fit.effects, np.sqrt(fit.variances / fit.information))

    return antisymmetric(statistic)
