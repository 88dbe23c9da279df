"""One feature's neighbours, arranged for LOWESS: all of them, or a sample in groups."""

from typing import NamedTuple

import numpy as np

from dcut.attributes.lai.lowess import Layout, Points, Reals
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.jit import kernel

DELTA = 0.01
"""Anchors lie up to this share of the range of x apart: the default of R's `lowess`."""
TIERS = (1.25, 0.1, 0.005)
"""Where the sampling gets denser, in spans below the top of the curve."""


class Detail(NamedTuple):
    """About how many neighbours are kept: below the first of `TIERS`, after it, after each of the
    others, and for the residual scale; and the least number of groups in a window."""

    low: int
    window: int
    top: int
    judges: int
    groups_per_span: int


EXACT = Detail(*[2**40] * 5)


@kernel
def arrange(
    x: Floats, source: Ints, r: Floats, copies: Ints, span: float, detail: Detail, like: Reals
) -> Layout:
    """The layout of neighbours with ascending `x`, in the precision of `like`.

    Neighbour i is profile source[i], whose correlation is r[source[i]], taken copies[i] times.
    Anchors and window widths always come from all the neighbours.
    """
    cumulative = np.cumsum(copies)
    anchors = _anchors(x)
    kept, weights = _sample(cumulative, span, detail)
    heaviest = span * cumulative[-1] / detail.groups_per_span
    starts, centres, interval = _groups(x[kept], weights, anchors, heaviest)
    points = _points(x[kept], source[kept], r, weights, starts, centres, like)
    judges = points
    if len(kept) > detail.judges:
        # The stride is set by the neighbours, not by their copies, which a few ties may dominate.
        light = np.minimum(weights, 1 + cumulative[-1] // detail.judges).sum()
        chosen, votes = _every(np.cumsum(weights), 0, len(kept), max(1, light // detail.judges))
        members, firsts = kept[chosen], np.searchsorted(chosen, starts)
        judges = _points(x[members], source[members], r, votes, firsts, centres, like)
    widths = np.array([_width(x, cumulative, anchor, span) for anchor in anchors])
    windows, tricubes = _tricubes(centres, anchors, widths)
    return Layout(points, judges, centres, interval, anchors, windows, tricubes)


@kernel
def _anchors(x: Floats) -> Floats:
    """After each anchor, the last point within delta of it or, if there is none, the next one."""
    anchors = [x[0]]
    while anchors[-1] < x[-1] or len(anchors) < 2:
        beyond = int(np.searchsorted(x, anchors[-1] + DELTA * (x[-1] - x[0]), side="right"))
        anchors.append(x[beyond - 1] if x[beyond - 1] > anchors[-1] else x[min(beyond, len(x) - 1)])
    return np.array(anchors)


@kernel
def _width(x: Floats, cumulative: Ints, anchor: float, span: float) -> float:
    """Distance from `anchor` to the farthest of its nearest ⌊span·n⌋ (at least 2) points."""
    wanted = min(cumulative[-1], max(2, int(span * cumulative[-1] + 1e-7)))
    best, low, high = np.inf, 0, len(x) - 1
    while low <= high:  # bisect for the window's first point, which balances its two sides
        first = (low + high) // 2
        last = np.searchsorted(cumulative, (cumulative[first - 1] if first else 0) + wanted)
        left, right = anchor - x[first], x[last] - anchor if last < len(x) else np.inf
        best = min(best, max(left, right))
        if left > right:
            low = first + 1
        else:
            high = first - 1
    return best


@kernel
def _tricubes(centres: Floats, anchors: Floats, widths: Floats) -> tuple[Ints, Floats]:
    """(1 − u³)³ for u = distance / width; as in R, 1 up to u = 0.001 and 0 beyond 0.999."""
    windows = np.empty((len(anchors), 2), np.int64)
    windows[:, 0] = np.searchsorted(centres, anchors - 0.999 * widths)
    windows[:, 1] = np.searchsorted(centres, anchors + 0.999 * widths, side="right")
    tricubes = np.empty((windows[:, 1] - windows[:, 0]).sum())
    position = 0
    for row, anchor in enumerate(anchors):
        for centre in centres[windows[row, 0] : windows[row, 1]]:
            u = abs(centre - anchor) / widths[row]
            tricubes[position] = (1 - u**3) ** 3 if u > 0.001 else 1.0
            position += 1
    return windows, tricubes


@kernel
def _sample(cumulative: Ints, span: float, detail: Detail) -> tuple[Ints, Ints]:
    """Positions and weights of a systematic sample, densest at the top, where the curve is read."""
    edges = np.searchsorted(cumulative, (1 - span * np.array(TIERS)) * cumulative[-1])
    kept, weights = np.empty(0, np.int64), np.empty(0, np.int64)
    start = 0
    for tier, budget in enumerate((detail.low, detail.window, detail.top, detail.top)):
        end = edges[tier] if tier < len(edges) else len(cumulative)
        positions, carried = _every(cumulative, start, end, 1 + (end - start) // budget)
        kept, weights, start = np.append(kept, positions), np.append(weights, carried), end
    return kept, weights


@kernel
def _every(cumulative: Ints, start: int, end: int, stride: int) -> tuple[Ints, Ints]:
    """Every `stride`-th copy of the points start…end: their positions and the copies they carry."""
    kept, weights = np.empty(end - start, np.int64), np.empty(end - start, np.int64)
    count, mark = 0, (cumulative[start - 1] if start else 0) + (stride + 1) // 2
    for point in range(start, end):
        if cumulative[point] >= mark:
            beyond = cumulative[point] - mark
            kept[count] = point
            weights[count] = stride if beyond < stride else stride * (1 + beyond // stride)
            mark += weights[count]
            count += 1
    return kept[:count], weights[:count]


@kernel
def _groups(
    x: Floats, weights: Ints, anchors: Floats, heaviest: float
) -> tuple[Ints, Floats, Ints]:
    """Runs of points between two anchors that are tied, or weigh at most `heaviest` together."""
    starts, interval = np.empty(len(x) + 1, np.int64), np.empty(len(x), np.int64)
    centres = np.empty(len(x))
    count, left, first = 0, 0, 0
    while first < len(x):
        while x[first] > anchors[left + 1]:
            left += 1
        end, mass, moment = first, 0, 0.0
        while end < len(x) and (
            x[end] == x[first] or (x[end] <= anchors[left + 1] and mass + weights[end] <= heaviest)
        ):
            mass += weights[end]
            moment += weights[end] * (x[end] - x[first])
            end += 1
        starts[count], centres[count], interval[count] = first, x[first] + moment / mass, left
        count, first = count + 1, end
    starts[count] = len(x)
    return starts[: count + 1], centres[:count], interval[:count]


@kernel
def _points(
    x: Floats, source: Ints, r: Floats, weights: Ints, starts: Ints, centres: Floats, like: Reals
) -> Points:
    sign, offset = np.empty(len(x), like.dtype), np.empty(len(x), like.dtype)
    for group, centre in enumerate(centres):
        for point in range(starts[group], starts[group + 1]):
            sign[point] = np.copysign(1.0, r[source[point]]) if x[point] else 0.0
            offset[point] = x[point] - centre
    return Points(
        source.astype(np.uint32), sign, offset, weights.astype(like.dtype), starts.astype(np.uint32)
    )
