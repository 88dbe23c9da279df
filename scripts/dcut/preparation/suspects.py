"""Samples that do not fit their group. Values are features × samples.

The thresholds were set on real cohorts; docs/outputs.md says what they find and miss there.
"""

import numpy as np

from dcut.preparation.similarity import distances, without_blocks
from dcut.runtime.arrays import Bools, Floats, Ints

FEWEST_FEATURES = 50  # with fewer, distances are mostly chance
SHALLOW = 1 / 5
OUTLIER_RATIOS = {3: 2.0, 20: 1.5}  # by the size of the group
OUTLIER_SDS = 3.5
NEARER = 1.3
SETTLED = 0.6
MARKER_SHARE = 0.5
MARKER_GROUP = 5
MARKER_SCATTER = 0.15
OTHER_SIDE = 0.65


def shallow(totals: Floats) -> Bools:
    """Libraries under a fifth of the median."""
    return totals < SHALLOW * np.median(totals)


def outlying(values: Floats, labels: Bools, blocks: Ints) -> Bools:
    """Samples far from the others of their group, unless their block explains it.

    A sample's remoteness is its median distance to the others of its group, over the group's median
    of that. An outlier's is above 2 in a group of 3, falling to 1.5 in one of 20. From 10 samples
    on, its logarithm must also exceed 3.5 of the group's robust standard deviations. Subtracting
    blocks passes up to half of a sample's deviation to its block, so then √limit is enough.
    """
    ratios, limits = _remoteness(values, labels), np.empty(len(labels))
    for group in (labels, ~labels):
        size = np.count_nonzero(group)
        sd = 1.4826 * np.median(np.abs(np.log(np.maximum(ratios[group], 1e-9))))
        spread = np.exp(OUTLIER_SDS * sd) if size >= 10 else 1
        limit = np.interp(size, list(OUTLIER_RATIOS), list(OUTLIER_RATIOS.values()))
        limits[group] = max(limit, spread)
    far = ratios > limits
    if blocks.any():
        alone = np.bincount(blocks)[blocks] == 1
        far &= alone | (_remoteness(without_blocks(values, labels, blocks), labels) ** 2 > limits)
    return far


def swapped(values: Floats, labels: Bools, blocks: Ints) -> Bools:
    """Samples that resemble the other group, as a whole or in the features that mark the groups."""
    if blocks.any():
        values = without_blocks(values, labels, blocks)
    return _nearer_the_others(values, labels) | _marked_as_others(values, labels)


def positions(values: Floats, labels: Bools, trusted: Bools) -> Floats:
    """Where each sample lies between the mean of its own group (0) and that of the other (1).

    This is a diagonal discriminant, fitted to the trusted samples but the one that it places, on
    the features whose |t| is at least half the largest. Variances gain 4 samples' worth of their
    median, so that no feature stands out by a chance lack of variance.
    """
    members = [trusted & ~labels, trusted & labels]
    sizes = [np.count_nonzero(group) for group in members]
    means = np.array([values[:, group].mean(axis=1) for group in members])
    residuals = values.T - means[labels.astype(int)]
    squares = np.square(residuals[trusted]).sum(axis=0)
    result = np.zeros(len(labels))
    for sample, group in enumerate(labels.astype(int)):
        shift = residuals[sample] * trusted[sample] / (sizes[group] - 1)
        gap = means[1 - group] - means[group] + shift
        within = np.maximum(squares - sizes[group] * shift * residuals[sample], 0)
        prior = 4 * np.median(within) / (sum(sizes) - trusted[sample])
        within += prior or within.mean() or 1
        strength = gap**2 / within
        weights = gap / within * (strength >= MARKER_SHARE**2 * strength.max())
        result[sample] = weights @ (residuals[sample] + shift) / (weights @ gap or 1)
    return result


def _nearer_the_others(values: Floats, labels: Bools) -> Bools:
    """Nearer to the other group, where moving such samples over leaves two distinct clusters.

    Every sample must then be nearer to its new group, and the moved ones and most others 1.3 times
    so. No more than a third of a group may move: beyond that, the clusters are not the groups.
    """
    between = distances(values)

    def nearer(factor: float, groups: Bools) -> Bools:
        same = groups[:, None] == groups
        return _median_distance(between, same) * factor < _median_distance(between, ~same)

    moved = ~nearer(1, labels)
    if not moved.any() or max(moved[labels].mean(), moved[~labels].mean()) > 1 / 3:
        return np.zeros(len(labels), bool)
    settled = nearer(NEARER, labels ^ moved)
    distinct = bool(settled.mean() >= SETTLED and nearer(1, labels ^ moved).all())
    return moved & settled & distinct


def _marked_as_others(values: Floats, labels: Bools) -> Bools:
    """Well past the middle, where the rest lie close to their own group's mean.

    Small groups are not judged, since an unrelated trait such as sex nearly follows them too often.
    """
    trusted = np.ones(len(labels), bool)
    if min(labels.sum(), (~labels).sum()) < MARKER_GROUP:
        return ~trusted
    trusted = positions(values, labels, trusted) <= 0.5
    if trusted.all() or min(trusted[labels].mean(), trusted[~labels].mean()) < 0.75:
        return np.zeros(len(labels), bool)
    placed = positions(values, labels, trusted)
    clear = bool(np.sqrt(np.mean(placed[trusted] ** 2)) < MARKER_SCATTER)
    return clear & ~trusted & (placed > OTHER_SIDE)


def _remoteness(values: Floats, labels: Bools) -> Floats:
    own = _median_distance(distances(values), labels[:, None] == labels)
    typical = np.where(labels, np.median(own[labels]), np.median(own[~labels]))
    return np.divide(own, typical, out=np.ones(len(own)), where=typical > 0)


def _median_distance(between: Floats, chosen: Bools) -> Floats:
    """Each sample's lower median distance to the other samples that its row of `chosen` marks."""
    chosen = chosen & ~np.eye(len(chosen), dtype=bool)
    ordered = np.sort(np.where(chosen, between, np.inf), axis=1)
    return np.asarray(ordered[np.arange(len(ordered)), (chosen.sum(axis=1) - 1) // 2])
