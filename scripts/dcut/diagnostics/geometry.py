"""The learned boundary, and where the true and the permuted labellings lie against it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dcut.discovery.outcome import Cutoff, Rule
from dcut.runtime.arrays import Bools, Floats, Ints, Singles

CLOUD_POINTS = 60_000
RANKS_PER_TAIL = 400


class Plane:
    """Two axes in which the boundary is exact, however many attributes there are.

    x is the attribute with the most weight, and y the mean of the others under the weights of the
    feature's own part, so that score = a·x + b·y with one (a, b) per part. A part that gives the
    others no weight takes the mean mix of the parts that do, or else the first of `preferred`.
    """

    def __init__(self, rule: Rule, preferred: Sequence[int]) -> None:
        self.rule = rule
        self.lead = int(rule.weights.mean(axis=0).argmax())
        rest = rule.weights.copy()
        rest[:, self.lead] = 0
        shares = rest.sum(axis=1)
        usual = rest.sum(axis=0)
        if not usual.any():
            usual[[other for other in preferred if other != self.lead][:1]] = 1
        rest[shares == 0] = usual
        self.mixes = rest / np.maximum(rest.sum(axis=1, keepdims=True), 1e-300)
        self.others = np.flatnonzero(usual).tolist()
        self.slopes = np.column_stack([rule.weights[:, self.lead], shares])

    def place(self, tables: Sequence[Singles], labelling: int, features: Ints) -> "Placed":
        """Where these features lie in one labelling. An undefined statistic is no evidence."""
        rule, used = self.rule, [self.lead, *self.others]
        values = np.array([tables[attribute][labelling, features] for attribute in used], float)
        if rule.factors is not None:
            values *= rule.factors[used, labelling, None]
        values[~np.isfinite(values)] = 0
        leaning_down = rule.weights[:, used].sum(axis=0) @ values < 0
        parts = leaning_down * (len(rule.parts) - 1)
        x, y = values[0], np.choose(parts, self.mixes[:, used] @ values)
        scores = self.slopes[parts, 0] * x + self.slopes[parts, 1] * y
        return Placed(x, y, scores, parts)

    def lines(self) -> Floats:
        """The distinct rows (a, b, c) of the boundary's lines a·x + b·y = c."""
        rows = [(*self.slopes[cutoff.part], cutoff.score) for cutoff in self.rule.cutoffs]
        return np.unique(np.reshape(rows, (-1, 3)), axis=0)


class Placed(NamedTuple):
    """Some features in one labelling."""

    x: Floats
    y: Floats
    scores: Floats
    parts: Ints

    def beyond(self, cutoffs: list[Cutoff]) -> Bools:
        """Which features the boundary calls; single precision may have moved a tie just inside."""
        called = np.zeros(len(self.scores), bool)
        for part, direction, score in cutoffs:
            passes = direction * (self.scores - score) >= -1e-6 * abs(score)
            called |= passes & (self.parts == part)
        return called


@dataclass(frozen=True, kw_only=True)
class Permuted:
    """What some permuted labellings look like.

    Attributes
    ----------
    cloud, cloud_features, complete
        (x, y) of an even sample of their points, the feature of each, and whether that is all.
    ranks, ordered
        Places in the rising order of scores, and labellings × the scores in those places.
    beyond
        For each labelling, the number of features that the boundary would call.
    """

    cloud: Floats
    cloud_features: Ints
    complete: bool
    ranks: Ints
    ordered: Floats
    beyond: Ints


@dataclass(frozen=True, kw_only=True)
class Boundary:
    """A learned rule as the plots show it. Arrays of features hold the strongest first.

    Attributes
    ----------
    lead, others, position, lines
        The attributes on the axes of the `Plane`, the features' (x, y), and the boundary.
    rule, scores, beyond
        What the method learned, each feature's score under it, and how many that calls.
    permuted, cloud_rows
        The permuted labellings, and the row of the results of each point in their cloud.
    """

    lead: str
    others: list[str]
    position: Floats
    lines: Floats
    rule: Rule
    scores: Floats
    beyond: int
    permuted: Permuted
    cloud_rows: Ints


def permuted(
    plane: Plane, tables: Sequence[Singles], labellings: range, features: Ints
) -> Permuted:
    """Go through the labellings one at a time. The ranks are dense in both tails."""
    count = len(features)
    tail = np.geomspace(1, count, RANKS_PER_TAIL).round().astype(np.int64)
    ranks = np.union1d(tail - 1, count - tail)
    step = -(-count * len(labellings) // CLOUD_POINTS)
    cloud, members, ordered, beyond = [np.empty((2, 0))], [features[:0]], [], []
    for labelling in labellings:
        placed = plane.place(tables, labelling, features)
        shown = slice(labelling % step, None, step)
        cloud.append(np.array([placed.x[shown], placed.y[shown]]))
        members.append(features[shown])
        ordered.append(np.sort(placed.scores.astype(np.float32))[ranks])
        beyond.append(np.count_nonzero(placed.beyond(plane.rule.cutoffs)))
    return Permuted(
        cloud=np.hstack(cloud),
        cloud_features=np.concatenate(members),
        complete=step <= 1,
        ranks=ranks,
        ordered=np.reshape(ordered, (-1, len(ranks))).astype(float),
        beyond=np.array(beyond, np.int64),
    )
