"""The size of each feature's difference between the groups."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from dcut.design import Design
from dcut.inputs.checks.scale import are_linear
from dcut.runtime.arrays import Floats, Ints

PRIOR_COUNT = 0.5


def is_linear(values: Floats, data_type: str) -> bool:
    """Whether the values are compared by ratios, since they do not look like logarithms."""
    return data_type == "counts" or are_linear(values)


def mean_difference(values: Floats, design: Design) -> Floats:
    """Treatment mean − reference mean, or in general the tested coefficient of the linear model."""
    return _effect(values, design, lambda means: means)


def log2_ratio(values: Floats, design: Design) -> Floats:
    """log2(treatment mean + 0.5) − log2(reference mean + 0.5), averaged over blocks.

    With any further nuisance it is the tested coefficient for log2(value + 0.5).
    """
    return _effect(values, design, lambda means: np.log2(means + PRIOR_COUNT))


def _effect(values: Floats, design: Design, scale: Callable[[Floats], Floats]) -> Floats:
    if design.joint:  # the largest
        each = np.array([_coefficient(scale(values), part) for part in design.apart()])
        return np.asarray(each[np.nan_to_num(np.abs(each)).argmax(axis=0), np.arange(len(values))])
    if not design.estimating.all():
        values, design = values[:, design.estimating], design.take(design.estimating)
    if design.adjusts or not design.compared.all():
        return _coefficient(scale(values), design)
    return _within_blocks(values, design, scale)


def _coefficient(values: Floats, design: Design) -> Floats:
    """By least squares on each feature's observed samples; NaN if those cannot tell."""
    result, gaps = np.full(len(values), np.nan), np.isnan(values)
    incomplete = gaps.any(axis=1)
    patterns = defaultdict(list, {bytes(values.shape[1]): np.flatnonzero(~incomplete).tolist()})
    for row in np.flatnonzero(incomplete & ~gaps.all(axis=1)):
        patterns[gaps[row].tobytes()].append(int(row))
    for pattern, rows in patterns.items():
        observed = ~np.frombuffer(pattern, bool)
        part, tested = design.take(observed), design.tested[observed]
        if part.can_test(tested):
            contrast = part.without_nuisance(tested)
            chosen = values[rows][:, observed]
            result[rows] = (chosen - chosen[:, :1]) @ contrast / (contrast @ contrast)
    return result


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
    sums, count = values.sum(axis=1), np.full(len(values), values.shape[1])
    if np.isnan(sums).any():
        sums, count = np.nansum(values, axis=1), count - np.isnan(values).sum(axis=1)
    return sums / np.where(count > 0, count, np.nan), count
