"""The scores that Discriminant-Cut judges: weighted sums of attributes, one labelling at a time.

Tables are in single or double precision and are never copied; scores are summed in double.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dcut.runtime.arrays import Bools, Floats
from dcut.runtime.jit import inlined, kernel

Statistics = NDArray[np.floating[Any]]
Counts = NDArray[np.int32]

BINS = 4096
BLOCK = 2048  # features at a time, so that their scores stay in the cache


class Evidence:
    """Per attribute: `observed` has its features and `permuted` its labellings × features.

    Only the `defined` features, those whose observed values are all finite, have scores. A permuted
    value that is not finite counts as 0. If `mirrored`, each permuted labelling also stands for its
    mirror, whose scores are negated.
    """

    def __init__(
        self, observed: Iterable[Statistics], permuted: Iterable[Statistics], mirrored: bool = False
    ) -> None:
        self.observed = tuple(np.ascontiguousarray(row[None]) for row in observed)
        self.permuted = tuple(map(np.ascontiguousarray, permuted))
        self.mirrored = mirrored
        self.defined: Bools = np.logical_and.reduce([np.isfinite(t[0]) for t in self.observed])

    def observed_scores(self, weights: Floats) -> Floats:
        """Σ w·s. Equal attributes give equal scores, wherever they stand."""
        return _scores(self.observed, self.defined, 0, weights)

    def permuted_scores(self, weights: Floats) -> Iterator[Floats]:
        """The same for each permuted labelling, without the mirrors."""
        rows = range(len(self.permuted[0]))
        return (_scores(self.permuted, self.defined, row, weights) for row in rows)

    def permuted_median(self, weights: Floats) -> float:
        """The median of all permuted scores, which lies among the labellings' middle scores."""
        if self.mirrored:
            return 0.0
        middles = [
            _middle(s, (len(s) - 1) // 2, len(s) // 2) for s in self.permuted_scores(weights)
        ]
        low, high = np.min(middles), np.max(middles)
        below, between = 0, []
        for scores in self.permuted_scores(weights):
            below += int(np.count_nonzero(scores < low))
            between.append(scores[(scores >= low) & (scores <= high)])
        count = len(middles) * int(self.defined.sum())
        lower, upper = _middle(
            np.concatenate(between), (count - 1) // 2 - below, count // 2 - below
        )
        return (lower + upper) / 2

    @cached_property
    def _reach(self) -> Floats:
        """For each attribute, a size that few permuted values exceed."""
        step = 1 + len(self.defined) // 1000
        samples = [np.nan_to_num(table[:, ::step], posinf=0, neginf=0) for table in self.permuted]
        return np.asarray(np.quantile(np.abs(samples), 0.9995, axis=(1, 2)))

    def histograms(self, weights: Floats) -> tuple[Counts, Counts]:
        """The observed scores' bins, and labellings × bins with the mirrors; the ends are open."""
        scale = BINS / (3 * (float(weights @ self._reach) or 1.0))
        observed, null = (
            _histograms(tables, self.defined, weights, scale)
            for tables in (self.observed, self.permuted)
        )
        return observed[0], np.concatenate([null, null[:, ::-1]]) if self.mirrored else null


def _middle(scores: Floats, lower: int, upper: int) -> tuple[float, float]:
    """The values of two equal or adjacent ranks, by one selection, which reorders `scores`."""
    scores.partition(upper)
    return float(scores[: lower + 1].max()), float(scores[upper])


@inlined
def _sum_block(
    tables: tuple[Statistics, ...], row: int, start: int, weights: Floats, sums: Floats
) -> None:
    sums.fill(0.0)
    for attribute, weight in enumerate(weights):
        if weight:
            values = tables[attribute][row, start:]
            for at in range(len(sums)):
                sums[at] += weight * (values[at] if np.isfinite(values[at]) else 0.0)


@kernel
def _scores(tables: tuple[Statistics, ...], defined: Bools, row: int, weights: Floats) -> Floats:
    scores, count = np.empty(len(defined)), 0
    _sum_block(tables, row, 0, weights, scores)
    for feature, kept in enumerate(defined):
        scores[np.uint64(count)] = scores[feature]
        count += kept
    return scores[:count]


@kernel
def _histograms(
    tables: tuple[Statistics, ...], defined: Bools, weights: Floats, scale: float
) -> Counts:
    """Labellings × bins. The middle bin is centred on 0, so negating a score reverses the bins."""
    half = BINS // 2
    counts = np.zeros((len(tables[0]), BINS + 2), np.int32)  # the last bin takes the undefined
    scores, bins = np.empty(BLOCK), np.empty(BLOCK, np.uint32)
    for row, histogram in enumerate(counts):
        for start in range(0, len(defined), BLOCK):
            kept = defined[start : start + BLOCK]
            _sum_block(tables, row, start, weights, scores[: len(kept)])
            for at in range(len(kept)):
                position = np.int32(min(max(scores[at] * scale, -half), half)) + half
                bins[at] = position if kept[at] else BINS + 1
            for at in range(len(kept)):
                histogram[bins[at]] += 1
    return counts[:, :-1].copy()
