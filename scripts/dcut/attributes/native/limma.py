"""limma's moderated t (Smyth 2004)."""

from collections.abc import Callable

import numpy as np

from dcut.arrays import Bools, Floats
from dcut.attributes.native.design import antisymmetric
from dcut.attributes.native.linear import linear_model, ratio
from dcut.attributes.native.moderation import moderate
from dcut.attributes.scales import limma_values
from dcut.attributes.table import Statistic
from dcut.experiment import Experiment


def prepare(experiment: Experiment) -> Statistic:
    """The t of `moderated_test`."""
    test = moderated_test(experiment)
    return antisymmetric(lambda labels: test(labels)[0])


def moderated_test(experiment: Experiment) -> Callable[[Bools], tuple[Floats, float]]:
    """t = effect / standard error, with the variance moderated across features; and its df."""
    model = linear_model(limma_values(experiment), experiment.blocks)

    def test(labels: Bools) -> tuple[Floats, float]:
        fit = model(labels)
        prior_df, _, variances = moderate(fit.variances, fit.df)
        return ratio(fit.effects, np.sqrt(variances / fit.information)), fit.df + prior_df

    return test
