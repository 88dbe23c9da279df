"""The size of each feature's difference between the groups."""

from collections.abc import Callable

import numpy as np

from dcut.arrays import Floats, Ints
from dcut.design import Design

PRIOR_COUNT = 0.5


def mean_difference(values: Floats, design: Design) -> Floats:
    """Treatment mean − reference mean: the group's coefficient in a linear model with blocks."""
    return _within_blocks(values, design, lambda means: means)


def log2_ratio(values: Floats, design: Design) -> Floats:
    """log2(treatment mean + 0.5) − log2(reference mean + 0.5), averaged over blocks."""
    return _within_blocks(values, design, lambda means: np.log2(means + PRIOR_COUNT))


def _within_blocks(values: Floats, design: Design, scale: Callable[[Floats], Floats]) -> Floats:
    """Σ w·(scale(mean₁) − scale(mean₀)) / Σ w over blocks, with w = n₁n₀ / (n₁ + n₀).

    Missing values are left out of the means and of n. Swapping the groups negates every term, and
    so the result, exactly.
    """
    labels, blocks = design.labels, design.blocks
    total, weights = np.zeros(len(values)), np.zeros(len(values))
    for block in np.unique(blocks):
        treated, n1 = observed_means(values[:, (blocks == block) & labels])
        reference, n0 = observed_means(values[:, (blocks == block) & ~labels])
        weight = n1 * n0 / np.maximum(n1 + n0, 1)
        total += np.where(weight > 0, weight * (scale(treated) - scale(reference)), 0)
        weights += weight
    return total / np.where(weights > 0, weights, np.nan)


def observed_means(values: Floats) -> tuple[Floats, Ints]:
    """Each row's mean without its missing values (NaN if it has no other), and their number."""
    count = values.shape[1] - np.isnan(values).sum(axis=1)
    return np.nansum(values, axis=1) / np.where(count > 0, count, np.nan), count
