"""Student's t with pooled variance; with pairs as blocks it is the paired t."""

import numpy as np

from dcut.attributes.native.design import antisymmetric
from dcut.attributes.native.linear import linear_model, ratio
from dcut.attributes.table import Statistic
from dcut.design import Labelling
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats


def prepare(experiment: Experiment) -> Statistic:
    """t = effect / standard error, in the design's model."""
    design = experiment.design
    model = linear_model(design.without_nuisance(experiment.transformed()), design)

    def statistic(labels: Labelling) -> Floats:
        fit = model(labels)
        return ratio(fit.effects, np.sqrt(fit.variances / fit.information))

    return antisymmetric(statistic)
