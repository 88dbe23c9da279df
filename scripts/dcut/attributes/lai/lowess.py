"""LOWESS (Cleveland 1979) with R's conventions, for many y over the same x, extended to x = 1.

Unlike voom's, this kernel fits a curve per feature, and so groups the points to share weights.
A `Layout` holds all that depends on x alone. Its points may stand for several copies each, and lie
in groups that share a tricube weight. With every point in a group of its own the result is exact.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.jit import kernel

ROBUSTNESS_ITERATIONS = 3
Reals = NDArray[np.floating[Any]]

# As `kernel`, but sums may be reordered, which lets the compiler use vector instructions.
vectorized = partial(kernel, fastmath={"reassoc", "contract"})


class Points(NamedTuple):
    """Point i has y = sign[i] × row[source[i]] and x = its group's centre + offset[i]."""

    source: NDArray[np.uint32]
    sign: Reals
    offset: Reals
    copies: Reals
    starts: NDArray[np.uint32]
    """Group g has the points from starts[g] up to starts[g + 1]."""


class Layout(NamedTuple):
    """Lines are fitted at the `anchors` and interpolated between them, so no group spans one."""

    points: Points
    judges: Points
    """The points whose median absolute residual is the scale."""
    centres: Floats
    interval: Ints
    """Group g lies between anchors interval[g] and interval[g] + 1."""
    anchors: Floats
    windows: Ints
    """Anchors × 2: the first group with a weight in the anchor's fit, and the end of those."""
    tricubes: Floats
    """The weights of those groups, anchor after anchor."""


@kernel
def extended_curves(layout: Layout, rows: Reals, bits: NDArray[Any], last_bit: int) -> Floats:
    """For each row: the line through the curve's last two anchors, at x = 1.

    `bits` is a work array with one integer per judge, as wide as the rows' floats. The residual
    scale is found down to bit `last_bit` of its representation.
    """
    points, judges, anchors = layout.points, layout.judges, layout.anchors
    extended = np.empty(len(rows))
    sums = np.empty((5, len(layout.centres)))
    line = np.zeros((2, len(layout.centres)), rows.dtype)
    fitted = np.empty(len(anchors))
    residuals, votes = bits.view(rows.dtype), judges.copies.astype(bits.dtype)
    for row in range(len(rows)):
        y, judged = _gather(rows[row], points), _gather(rows[row], judges)
        line[:], precision = 0, 0.0
        for iteration in range(ROBUSTNESS_ITERATIONS + 1):
            _group_sums(points, layout.centres, y, line, rows.dtype.type(precision), sums)
            _fit(layout, y, sums, fitted)
            if iteration == ROBUSTNESS_ITERATIONS:
                break
            _interpolate(layout, fitted, line)
            mean = _absolute_residuals(judges, judged, line, residuals)
            scale = 6 * _median(bits, residuals, votes, last_bit)
            if scale <= 1e-7 * mean or scale == 0:
                break
            precision = 1 / scale
        run = anchors[-1] - anchors[-2]
        extended[row] = (
            fitted[-1] + (fitted[-1] - fitted[-2]) / run * (1 - anchors[-1]) if run else fitted[-1]
        )
    return extended


@kernel
def _gather(row: Reals, points: Points) -> Reals:
    y = np.empty_like(points.sign)
    for point in range(len(y)):
        y[point] = points.sign[point] * row[points.source[point]]
    return y


@vectorized
def _group_sums(
    points: Points, centres: Floats, y: Reals, line: Reals, precision: Any, sums: Floats
) -> None:
    """Σw, Σwx, Σwx², Σwy and Σwxy by group, with w = copies × (1 − u²)², u = residual × precision.

    As in R, the bisquare is 1 up to |u| = 0.001 and 0 beyond 0.999.
    """
    real = y.dtype.type
    one, zero, inner, outer = real(1), real(0), real(0.001**2), real(0.999**2)
    for group, centre in enumerate(centres):
        level, slope = line[0, group], line[1, group]
        w = wx = wxx = wy = wxy = zero
        for point in range(np.uint64(points.starts[group]), np.uint64(points.starts[group + 1])):
            x, value, copies = points.offset[point], y[point], points.copies[point]
            u = (value - level - slope * x) * precision
            root = one if u * u <= inner else one - u * u
            weight = copies * root * root if u * u <= outer else zero
            w += weight
            wx += weight * x
            wxx += weight * x * x
            wy += weight * value
            wxy += weight * x * value
        sums[0, group], sums[3, group] = w, wy
        sums[1, group] = wx + centre * w
        sums[2, group] = wxx + centre * (2.0 * wx + centre * w)
        sums[4, group] = wxy + centre * wy


@vectorized
def _fit(layout: Layout, y: Reals, sums: Floats, fitted: Floats) -> None:
    """The weighted least-squares line at each anchor; the mean if x hardly varies in its window."""
    least_variance = (0.001 * (layout.anchors[-1] - layout.anchors[0])) ** 2 + 1e-14
    position = np.uint64(0)
    for row, anchor in enumerate(layout.anchors):
        first, end = np.uint64(layout.windows[row, 0]), np.uint64(layout.windows[row, 1])
        w = wx = wxx = wy = wxy = 0.0
        for step in range(end - first):
            weight, group = layout.tricubes[position + step], first + step
            w += weight * sums[0, group]
            wx += weight * sums[1, group]
            wxx += weight * sums[2, group]
            wy += weight * sums[3, group]
            wxy += weight * sums[4, group]
        position += end - first
        if w > 0:
            mean_x, mean_y = wx / w, wy / w
            variance = wxx / w - mean_x * mean_x
            slope = (wxy / w - mean_x * mean_y) / variance if variance > least_variance else 0.0
            fitted[row] = mean_y + slope * (anchor - mean_x)
        else:
            fitted[row] = _own_value(layout, y, anchor)


@kernel
def _own_value(layout: Layout, y: Reals, anchor: float) -> float:
    """Where every neighbour is an outlier the curve passes through the data: the mean y there."""
    centres, points = layout.centres, layout.points
    group = min(int(np.searchsorted(centres, anchor)), len(centres) - 1)
    group -= group > 0 and anchor - centres[group - 1] < centres[group] - anchor
    members = slice(points.starts[group], points.starts[group + 1])
    distance = np.abs(centres[group] + points.offset[members] - anchor)
    weights = points.copies[members] * (distance == distance.min())
    return float((weights * y[members]).sum() / weights.sum())


@kernel
def _interpolate(layout: Layout, fitted: Floats, line: Reals) -> None:
    """The curve's level and slope at each group's centre."""
    for group, left in enumerate(layout.interval):
        run = layout.anchors[left + 1] - layout.anchors[left]
        slope = (fitted[left + 1] - fitted[left]) / run if run else 0.0
        line[0, group] = fitted[left] + slope * (layout.centres[group] - layout.anchors[left])
        line[1, group] = slope


@vectorized
def _absolute_residuals(points: Points, y: Reals, line: Reals, residuals: Reals) -> float:
    """Fill `residuals` and return their mean."""
    for group in range(line.shape[1]):
        level, slope = line[0, group], line[1, group]
        for point in range(np.uint64(points.starts[group]), np.uint64(points.starts[group + 1])):
            residuals[point] = abs(y[point] - level - slope * points.offset[point])
    total = count = y.dtype.type(0)
    for index in range(len(y)):
        total += residuals[index] * points.copies[index]
        count += points.copies[index]
    return float(total / count)


@kernel
def _median(bits: NDArray[Any], values: Reals, votes: NDArray[Any], last_bit: int) -> float:
    """The median of non-negative `values`, each counted `votes` times; `bits` views them.

    Such floats are ordered as their bit patterns are, so each middle value is found one bit at a
    time, in passes without branches.
    """
    integer, total = bits.dtype.type, votes.sum()
    middle = np.zeros(2 if total % 2 == 0 and last_bit == 0 else 1, bits.dtype)
    for side in range(len(middle)):
        for bit in range(8 * bits.itemsize - 2, last_bit - 1, -1):
            trial, below = integer(middle[side] | 1 << bit), integer(0)
            for point in range(len(bits)):
                below = integer(below + votes[point] * (bits[point] < trial))
            if below < (total + 1) // 2 + side:
                middle[side] = trial
    return float(middle.view(values.dtype).mean())
