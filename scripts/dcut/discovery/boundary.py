"""The optimiser of Discriminant-Cut (Bei & Hong 2016): the linear boundary with the most calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dcut.discovery.evidence import Counts, Evidence
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.jit import kernel
from dcut.runtime.threads import thread_map

UP, DOWN = 1, -1
COUNTS_AT_ONCE = 2**24  # labellings × cutoffs


@dataclass(frozen=True, kw_only=True)
class Boundary:
    """Calls the features with direction × score ≥ direction × cutoff; none if `cutoff` is None."""

    weights: Floats
    cutoff: float | None
    pi0: float
    calls: int
    estimated_fdr: float
    false_positives: Counts


def expected_false_positives(counts: Counts, estimate: str) -> Floats:
    """Summarise labellings × cutoffs by the median, the mean, its ceiling, or the larger of two."""
    if estimate == "median":
        return _medians(counts)
    mean = counts.mean(axis=0)
    mean = np.ceil(mean) if estimate.endswith("ceil_mean") else mean
    larger = estimate.startswith("max_")
    return np.asarray(np.maximum(mean, _medians(counts)) if larger else mean)


class Ranking:
    """The features ranked by one weighted sum in one direction, with the FDR of any cutoff.

    FDR(c) = π0 · Ê[permuted scores ≥ c] / (observed scores ≥ c), where Ê runs over labellings and
    π0 = min(1, 2 × share of observed scores strictly below the median of all permuted scores).
    """

    def __init__(self, evidence: Evidence, weights: Floats, direction: int, estimate: str) -> None:
        self.weights, self.direction, self.estimate = weights, direction, estimate
        self.evidence = evidence
        self.scores = evidence.observed_scores(direction * weights)
        self.ordered = np.sort(self.scores)
        median = evidence.permuted_median(direction * weights)
        self.pi0 = min(1.0, 2 * float(np.mean(self.scores < median)))

    def calls(self, cutoffs: Floats) -> Ints:
        """Observed scores at or above each cutoff."""
        return len(self.ordered) - np.searchsorted(self.ordered, cutoffs)

    def false_positives(self, cutoffs: Floats) -> Counts:
        """Labellings × rising cutoffs: permuted scores at or above each. Mirrors come last."""
        signs = (1, -1) if self.evidence.mirrored else (1,)
        counts = np.zeros((len(signs), len(self.evidence.permuted[0]), len(cutoffs)), np.int32)
        rows = self.evidence.permuted_scores(self.direction * self.weights) if len(cutoffs) else ()
        for row, scores in enumerate(rows):
            for sign, target in zip(signs, counts[:, row], strict=True):
                between, above = _split(scores, sign, cutoffs[0], cutoffs[-1])
                between.sort()
                _count_from(between, above, cutoffs, target)
        return np.concatenate(counts) if self.evidence.mirrored else counts[0]

    def fdr(self, cutoffs: Floats) -> Floats:
        """The estimated FDR at each cutoff, which must be an observed score."""
        distinct, position = np.unique(cutoffs, return_inverse=True)
        labellings = len(self.evidence.permuted[0]) * (1 + self.evidence.mirrored)
        parts = np.array_split(distinct, 1 + len(distinct) * labellings // COUNTS_AT_ONCE)
        false = [expected_false_positives(self.false_positives(p), self.estimate) for p in parts]
        return (self.pi0 * np.concatenate(false) / self.calls(distinct))[position]

    def cut(self, target: float, most: int | None = None) -> Boundary:
        """The lowest observed score whose FDR is strictly below `target`.

        `most` is an upper bound on the calls, if one is known.
        """
        if most is None:
            bounds = _most_calls(self.evidence, self.weights, [target], self.estimate)
            (most,) = bounds[self.direction]
        candidates = self.ordered[::-1][:most]
        rates = self.fdr(candidates)
        passing = np.flatnonzero(rates < target)
        cutoff = candidates[passing[-1:]] if len(passing) else np.array([np.inf])
        return Boundary(
            weights=self.weights,
            cutoff=self.direction * float(cutoff[0]) if len(passing) else None,
            pi0=self.pi0,
            calls=int(self.calls(cutoff)[0]),
            estimated_fdr=float(rates[passing[-1]]) if len(passing) else 0.0,
            false_positives=self.false_positives(cutoff)[:, 0],
        )


def search(
    evidence: Evidence,
    grid: Floats,
    targets: Sequence[float],
    estimate: str = "median",
    cores: int = 1,
) -> dict[int, list[Boundary]]:
    """For each direction and target, the row of `grid` with the most calls; the first wins a tie.

    The result is that of an exhaustive search. One pass of histograms bounds the calls of every
    row, and only rows whose bound could still beat the best so far are cut exactly.
    """

    def bound(weights: Floats) -> dict[int, list[int]]:
        return _most_calls(evidence, weights, targets, estimate)

    bounds = list(thread_map(bound, grid, cores))

    def best(direction: int) -> list[Boundary]:
        ranking = lru_cache(8)(lambda row: Ranking(evidence, grid[row], direction, estimate))
        chosen = []
        for target, most in zip(targets, np.array([b[direction] for b in bounds]).T, strict=True):
            found: dict[tuple[int, int], Boundary] = {}
            for row in np.argsort(-most, kind="stable").tolist():
                if found and (most[row], -row) < max(found):
                    break
                boundary = ranking(row).cut(target, most[row])
                found[boundary.calls, -row] = boundary
            chosen.append(found[max(found)])
        return chosen

    return dict(zip((UP, DOWN), thread_map(best, (UP, DOWN), cores), strict=True))


def _most_calls(
    evidence: Evidence, weights: Floats, targets: Sequence[float], estimate: str
) -> dict[int, list[int]]:
    """Upper bounds on the calls, for each direction and target.

    A cutoff in bin b calls at most the observed scores in bins ≥ b, and lets through at least the
    permuted scores in bins > b; π0 is at least that of the bins wholly below the median.
    """
    observed, null = evidence.histograms(weights)
    return {
        way: [_bound(observed[::way], null[:, ::way], t, estimate != "median") for t in targets]
        for way in (UP, DOWN)
    }


@kernel
def _bound(observed: Counts, null: Counts, target: float, mean: bool) -> int:
    features, labellings = observed.sum(), len(null)
    pooled = null.sum(axis=0)
    middle = np.searchsorted(np.cumsum(pooled), (features * labellings + 1) // 2)
    pi0 = min(1.0, 2 * observed[:middle].sum() / features)
    calls = np.cumsum(observed[::-1])
    allowed = target * calls / pi0 * (1 + 1e-9) if pi0 else np.full(len(calls), np.inf)
    if mean:  # every estimate but the median is at least the mean
        passes = (np.cumsum(pooled[::-1]) - pooled[::-1]) / labellings <= allowed
    else:  # the median is within a limit only if half of the labellings are
        within = np.zeros(len(calls), np.int32)
        for row in null:
            above = 0
            for step, count in enumerate(row[::-1]):
                within[step] += above <= allowed[step]
                above += count
        passes = 2 * within >= labellings
    return int((calls * passes).max())


@kernel
def _split(scores: Floats, sign: int, low: float, high: float) -> tuple[Floats, int]:
    """Of sign × scores: those from `low` up to below `high`, and the number of the higher ones."""
    between, count, above = np.empty(len(scores) + 1), 0, 0
    for score in scores:
        between[np.uint64(count)] = value = sign * score
        count += (value >= low) & (value < high)
        above += value >= high
    return between[:count], above


@kernel
def _count_from(rising: Floats, above: int, cutoffs: Floats, counts: Counts) -> None:
    """Fill `counts` with `above` plus the number of `rising` values at or above each cutoff."""
    value = cutoff = 0
    while cutoff < len(cutoffs) and value < len(rising):  # a merge without branches
        counts[np.uint64(cutoff)] = above + len(rising) - value
        lower = rising[np.uint64(value)] < cutoffs[np.uint64(cutoff)]
        value += lower
        cutoff += 1 - lower
    counts[cutoff:] = above


def _medians(counts: Counts) -> Floats:
    """As `np.median` over the first axis; sorting short rows is several times faster."""
    rows = np.array(counts.T, order="C")
    rows.sort()
    return np.asarray((rows[..., (len(counts) - 1) // 2] + rows[..., len(counts) // 2]) / 2)
