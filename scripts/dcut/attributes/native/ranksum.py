"""Wilcoxon's rank sum on SAM's scale."""

import numpy as np

from dcut.attributes.scales import rank_values, rank_weights
from dcut.attributes.table import Statistic
from dcut.design import Labelling
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.jit import kernel


def prepare(experiment: Experiment) -> Statistic:
    """(W − E[W]) / (2·sd), with midranks and sd² = n₀n₁(n + 1)/12, not corrected for ties.

    The 2 is SAM's: its s0 is a quantile of the features' sd, and all have the same. Only the
    two compared groups are ranked.
    """
    compared = experiment.compared()
    values = rank_values(compared)
    ranks = _centred_ranks(values, np.argsort(values, axis=1))

    def statistic(labels: Labelling) -> Floats:
        labels = labels[experiment.design.compared]
        if compared.design.adjusts:
            return _weighted_sum(ranks, rank_weights(labels, compared.design))
        samples, treated = len(labels), np.count_nonzero(labels)
        sd = np.sqrt(treated * (samples - treated) * (samples + 1) / 12)
        scaled: Floats = _weighted_sum(ranks, labels.astype(float)) / (2 * sd)
        return scaled

    return statistic


@kernel
def _centred_ranks(values: Floats, order: Ints) -> Floats:
    """Samples × features: midrank − (n + 1)/2."""
    features, samples = values.shape
    ranks = np.empty((samples, features))
    for feature in range(features):
        start = 0
        for stop in range(1, samples + 1):
            tied = values[feature, order[feature, start]]
            if stop == samples or values[feature, order[feature, stop]] != tied:
                for position in range(start, stop):
                    ranks[order[feature, position], feature] = (start + stop - samples) / 2
                start = stop
    return ranks


@kernel
def _weighted_sum(table: Floats, weights: Floats) -> Floats:
    total = np.zeros(table.shape[1])
    for row, weight in enumerate(weights):
        if weight:
            for column in range(len(total)):
                total[column] += weight * table[row, column]
    return total
