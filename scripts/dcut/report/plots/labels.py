"""Names for points. Each stands clear of every dot and name, and a line leads to its point.

The names are placed one by one, each at the best of a few hundred spots around its point. All
lengths are pixels, and a box is (left, bottom, right, top).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from dcut.runtime.arrays import Bools, Floats, Ints

CLEARANCE = 7  # between a name and the middle of any dot
GAP = 1.5  # around a name
ANGLES = np.arange(32) * np.pi / 16
LENGTHS = np.geomspace(11, 420, 26)
CROSSING, GRAZING = 45, 25  # how much longer a line may be to avoid another line, or a named dot
NEAR = 3 * len(ANGLES)  # places that are tried first
ROUNDS = 4


OFFSETS = (LENGTHS[:, None, None] * np.array([np.cos(ANGLES), np.sin(ANGLES)]).T).reshape(-1, 2)
COSTS = np.hypot(*OFFSETS.T)
SIDES = np.sign(OFFSETS) * (np.abs(OFFSETS) > COSTS[:, None] * [0.3, 0.9])
"""Where a name lies from the end of its line: −1, 0 or 1 along each axis."""


def write_labels(
    axes: Axes, dots: Floats, points: Floats, names: Sequence[str], **style: Any
) -> int:
    """Name `points` among `dots`, both n × 2 in data coordinates, the most important first. Gives
    the number of names that found no room."""
    to_pixels, to_data = axes.transData.transform, axes.transData.inverted().transform
    spots = to_pixels(points)
    texts = [axes.text(x, y, name, **style) for (x, y), name in zip(points, names, strict=True)]
    sizes = [np.add(text.get_window_extent().size, 2 * GAP) for text in texts]
    room = _Room(np.array(axes.bbox.extents), np.vstack([to_pixels(dots), spots]), spots)
    lines = []
    for spot, point, text, best in zip(spots, points, texts, room.arrange(sizes), strict=True):
        if best is None:
            text.remove()
            continue
        end, (across, up) = spot + OFFSETS[best], SIDES[best].astype(int)
        # It is held by the side of its line, since a browser's font has other widths.
        text.set_position(tuple(to_data(end + GAP * SIDES[best])))
        text.set(ha=("center", "left", "right")[across], va=("center", "bottom", "top")[up])
        lines.append([point, to_data(end)])
    leaders = LineCollection(lines, color=style["color"], linewidth=0.5, zorder=2.5)
    axes.add_collection(leaders, autolim=False)
    return len(names) - len(lines)


class _Room:
    """What is taken within a `frame`: by dots, by names and by their lines."""

    def __init__(self, frame: Floats, dots: Floats, named: Floats) -> None:
        self.frame, self.named = frame, named
        self.dots = np.zeros(frame[2:].astype(int) + 1, np.int32)
        self.dots[tuple(self._cells(dots[np.isfinite(dots).all(axis=1)]).T)] = 1
        self.dots = np.pad(self.dots.cumsum(axis=0).cumsum(axis=1), (1, 0))  # sums up to each cell
        self.boxes, self.lines = np.empty((0, 4)), np.empty((0, 2, 2))

    def arrange(self, sizes: list[Floats]) -> list[int | None]:
        """Each name's place. Those that others have shut in go first in another round."""
        order, rounds = list(range(len(sizes))), []
        for _ in range(ROUNDS):
            self.boxes, self.lines = np.empty((0, 4)), np.empty((0, 2, 2))
            places = {at: self._take(self.named[at], sizes[at]) for at in order}
            rounds.append([places[at] for at in sorted(order)])
            if None not in places.values():
                break
            order.sort(key=lambda at: places[at] is not None)
        return min(rounds, key=lambda places: places.count(None))

    def _take(self, spot: Floats, size: Floats) -> int | None:
        """Occupy the best place for a name of this size, and give its number among `OFFSETS`."""
        cost, best, box = self._best(spot, size, NEAR)
        if cost > COSTS[NEAR]:
            cost, best, box = self._best(spot, size, len(OFFSETS))
        if np.isinf(cost):
            return None
        self.boxes = np.vstack([self.boxes, box])
        self.lines = np.vstack([self.lines, [[spot, spot + OFFSETS[best]]]])
        return best

    def _best(self, spot: Floats, size: Floats, count: int) -> tuple[float, int, Floats]:
        """The cost, number and box of the best among the nearest `count` places."""
        ends = spot + OFFSETS[:count]
        corners = ends + (SIDES[:count] - 1) / 2 * size
        boxes = np.hstack([corners, corners + size])
        inside = (boxes[:, :2] >= self.frame[:2]) & (boxes[:, 2:] <= self.frame[2:])
        free = np.flatnonzero(inside.all(axis=1) & ~self._near_dots(boxes))
        free = free[~_overlap(boxes[free, None], self.boxes).any(axis=1)]
        free = free[~_cuts(self.lines[:, 0], self.lines[:, 1], boxes[free, None]).any(axis=1)]
        free = free[~_cuts(spot, ends[free, None], self.boxes).any(axis=1)]
        others = self.named[np.abs(self.named - spot).max(axis=1) > 3]
        grazed = _cuts(spot, ends[free, None], np.hstack([others - 3, others + 3])).sum(axis=1)
        crossed = _cross(spot, ends[free, None], self.lines[:, 0], self.lines[:, 1]).sum(axis=1)
        costs = np.full(count, np.inf)
        costs[free] = COSTS[free] + CROSSING * crossed + GRAZING * grazed
        best = int(costs.argmin())
        return costs[best], best, boxes[best]

    def _cells(self, points: Floats) -> Ints:
        return np.asarray(np.clip(points, 0, self.frame[2:]), np.int64)

    def _near_dots(self, boxes: Floats) -> Bools:
        left, bottom = self._cells(boxes[:, :2] - CLEARANCE + GAP).T
        right, top = self._cells(boxes[:, 2:] + CLEARANCE - GAP).T + 1
        sums = self.dots
        return np.asarray(
            sums[right, top] - sums[left, top] > sums[right, bottom] - sums[left, bottom]
        )


def _overlap(a: Floats, b: Floats) -> Bools:
    return np.asarray(((a[..., :2] < b[..., 2:]) & (b[..., :2] < a[..., 2:])).all(axis=-1))


def _cuts(start: Floats, end: Floats, box: Floats) -> Bools:
    """Whether a line runs through a box: it is within its width and its height at once."""
    step = np.where(end == start, 1e-9, end - start)
    low, high = (box[..., :2] - start) / step, (box[..., 2:] - start) / step
    enters, leaves = np.minimum(low, high), np.maximum(low, high)
    first = np.maximum(np.maximum(enters[..., 0], enters[..., 1]), 0)
    return np.asarray(first < np.minimum(np.minimum(leaves[..., 0], leaves[..., 1]), 1))


def _cross(a: Floats, b: Floats, c: Floats, d: Floats) -> Bools:
    """Whether the lines ab and cd cross: each has the other's ends on different sides."""

    def side(start: Floats, end: Floats, point: Floats) -> Floats:
        u, v = end - start, point - start
        return np.asarray(u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0])

    return np.asarray((side(a, b, c) * side(a, b, d) < 0) & (side(c, d, a) * side(c, d, b) < 0))
