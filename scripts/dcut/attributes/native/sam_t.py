"""SAM's relative difference (Tusher, Tibshirani & Chu 2001).

The search for s0, with its windows, candidates and rule for few features, follows samr's.
"""

from itertools import pairwise

import numpy as np

from dcut.attributes.native.design import antisymmetric
from dcut.attributes.native.linear import linear_model, ratio
from dcut.attributes.scales import sam_values
from dcut.attributes.table import Statistic
from dcut.design import Design, Labelling
from dcut.experiment import Experiment
from dcut.runtime.arrays import Bools, Floats

CANDIDATES = np.arange(21) * 0.05
WINDOWS = np.arange(101) * 0.01
FEW_FEATURES = 500


def prepare(experiment: Experiment) -> Statistic:
    """SAM's d on the normalised values."""
    return relative_difference(sam_values(experiment), experiment.design.labels)


def relative_difference(values: Floats, true_labels: Bools) -> Statistic:
    """d = difference of means / (pooled standard error + s0), s0 from the true labels."""
    one_block = Design.of(true_labels)
    model = linear_model(one_block.without_nuisance(values), one_block)

    def differences_and_errors(labels: Labelling) -> tuple[Floats, Floats]:
        fit = model(labels)
        return fit.effects, np.sqrt(fit.variances / fit.information)

    s0 = fudge_factor(*differences_and_errors(true_labels ^ true_labels[0]))

    def statistic(labels: Labelling) -> Floats:
        differences, errors = differences_and_errors(labels)
        return ratio(differences, errors + s0)

    return antisymmetric(statistic)


def fudge_factor(differences: Floats, errors: Floats) -> float:
    """s0: the percentile of the errors s under which the spread of d depends least on s.

    The features are cut into 100 windows by s. Of the percentiles 0, 5, …, 100, the one wins whose
    d has the smallest coefficient of variation of its MAD across windows. With fewer than 500
    features, or so many ties that a window is empty or none has a spread, it is the 5th.
    """
    if len(errors) < FEW_FEATURES or errors.min() == errors.max():
        return float(np.quantile(errors, 0.05))
    edges = np.unique(np.quantile(errors, WINDOWS))
    order = np.flatnonzero(errors)[np.argsort(errors[errors > 0])]
    differences, varying = differences[order], errors[order]
    bounds = np.array([0, *np.searchsorted(varying, edges[1:], side="right")])
    percentile = 0.05
    if len(bounds) > 2 and np.diff(bounds).all():
        trials = np.append(0, np.quantile(errors, CANDIDATES[1:]))[:, None]
        spreads = np.array(
            [_mads(differences[a:b] / (varying[a:b] + trials)) for a, b in pairwise(bounds)]
        )
        if spreads.any():
            percentile = CANDIDATES[np.argmin(spreads.std(axis=0) / spreads.mean(axis=0))]
    return float(np.quantile(varying, percentile))


def _mads(rows: Floats) -> Floats:
    deviations: Floats = np.median(np.abs(rows - np.median(rows, axis=1, keepdims=True)), axis=1)
    return deviations
