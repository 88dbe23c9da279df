"""Robust locally weighted regression (Cleveland 1979) of many y on one x."""

import numpy as np

from dcut.attributes.native.quantiles import median
from dcut.attributes.native.simd import WIDTH, packs, spread, to_lanes, where
from dcut.attributes.native.special import lane_sums
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.jit import kernel

ROBUSTNESS_ITERATIONS = 3
KNOT_SPACING = 0.01  # of the range of x
NEAR, FAR = 0.001, 0.999  # scaled distances within which a weight is 1, and beyond which it is 0


class Lowess:
    """Lines are fitted at `knots`, about 100 of the ascending x; the curve is straight between.

    Each line uses the nearest share `span` of the points, with tricube weights.
    """

    def __init__(self, x: Floats, span: float) -> None:
        self._x, self._lanes = x, to_lanes(x, x[-1])
        self._anchors = _anchors(x)
        self.knots = x[self._anchors]
        size = max(2, int(span * len(x) + 1e-7))
        midpoints = (x[: len(x) - size] + x[size:]) / 2
        first = np.searchsorted(midpoints, self.knots)
        self._radii = np.maximum(self.knots - x[first], x[first + size - 1] - self.knots)
        self._starts = np.minimum(first, np.searchsorted(x, self.knots))
        self._stops = np.maximum(first + size, np.searchsorted(x, self.knots, side="right"))

    def fit(self, y: Floats) -> Floats:
        """The curve's height at the knots, after reweighting by the bisquare of the residuals."""
        lanes, weights = to_lanes(y, 0), to_lanes(np.ones(len(y)), 0)
        windows = self._anchors, self._starts, self._stops, self._radii
        heights = _local_lines(self._lanes, lanes, weights, *windows)
        for _ in range(ROBUSTNESS_ITERATIONS):
            residuals = _absolute_residuals(self._x, y, self._anchors, heights)
            scale = 6 * median(residuals)
            if scale <= 1e-7 * residuals.mean():
                break
            _bisquare(residuals, scale, weights.ravel())
            heights = _local_lines(self._lanes, lanes, weights, *windows)
        return heights


def _anchors(x: Floats) -> Ints:
    """From each knot, the next is the last point within the spacing, or else the first beyond."""
    spacing = KNOT_SPACING * (x[-1] - x[0])
    anchors = [0]
    while (knot := x[anchors[-1]]) < x[-1]:
        following, beyond = x.searchsorted((knot, knot + spacing), side="right")
        anchors.append(max(following, beyond - 1))
    return np.array(anchors)


@kernel
def _local_lines(
    x: Floats, y: Floats, weights: Floats, anchors: Ints, starts: Ints, stops: Ints, radii: Floats
) -> Floats:
    xs, ys, robustness = packs(x), packs(y), packs(weights)
    heights, lanes = np.empty(len(anchors)), np.empty((5, WIDTH))
    sums, extent = packs(lanes), x[-1, -1] - x[0, 0]
    for knot in range(len(anchors)):
        home = divmod(anchors[knot], WIDTH)
        centre, scale = x[home], 1 / max(radii[knot], 1e-100)
        s0 = s1 = s2 = t0 = t1 = spread(0.0)
        for pack in range(starts[knot] // WIDTH, (stops[knot] - 1) // WIDTH + 1):
            offset = (xs[pack] - centre) * scale
            distance = abs(offset)
            taper = 1.0 - offset * offset * distance
            weight = where(distance <= FAR, taper * taper * taper * robustness[pack], 0.0)
            moment = weight * offset
            s0, s1, s2 = s0 + weight, s1 + moment, s2 + moment * offset
            t0, t1 = t0 + weight * ys[pack], t1 + moment * ys[pack]
        sums[0], sums[1], sums[2], sums[3], sums[4] = s0, s1, s2, t0, t1
        totals = lane_sums(lanes)
        total = totals[0]
        mean_x, mean_y = totals[1] / total, totals[3] / total
        variance = totals[2] / total - mean_x * mean_x
        if total <= 0:
            heights[knot] = y[home]
        elif np.sqrt(variance) * radii[knot] > NEAR * extent:
            heights[knot] = mean_y - mean_x * (totals[4] / total - mean_x * mean_y) / variance
        else:  # the points are too close together to give a slope
            heights[knot] = mean_y
    return heights


@kernel
def _absolute_residuals(x: Floats, y: Floats, anchors: Ints, heights: Floats) -> Floats:
    residuals = np.empty(len(x))
    for knot in range(len(anchors)):
        start, stop, slope = anchors[knot], len(x), 0.0
        if knot + 1 < len(anchors):
            stop = anchors[knot + 1]
            slope = (heights[knot + 1] - heights[knot]) / (x[stop] - x[start])
        height, origin = heights[knot], x[start]
        for point in range(np.uint64(start), np.uint64(stop)):
            residuals[point] = abs(y[point] - height - slope * (x[point] - origin))
    return residuals


@kernel
def _bisquare(residuals: Floats, scale: float, weights: Floats) -> None:
    for point in range(len(residuals)):
        u = residuals[point] / scale
        weights[point] = 1.0 if u <= NEAR else (1 - u * u) * (1 - u * u) if u <= FAR else 0.0
