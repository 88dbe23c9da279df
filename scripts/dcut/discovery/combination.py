"""Discriminant-Cut: the weighted sum of attributes that finds the most features."""

from collections.abc import Sequence

import numpy as np

from dcut.discovery.tails import tail_counts_of_sums
from dcut.discovery.weights import weight_grid
from dcut.registry.methods import METHODS
from dcut.runtime.arrays import Floats, Singles
from dcut.runtime.threads import thread_map

SEARCH_FDR = 0.05  # whatever the target, so that `padj` does not depend on it
DIGITS = 6


def scale_factors(table: Singles) -> Floats:
    """For each labelling, 1 over its spread, or over the permuted ones' median if that is larger.

    Hidden factors widen all statistics of some labellings. None is scaled up, which would lift its
    tied top ranks above those of the others. The spread is (mean √|x|)², which few large values
    hardly move, and is 1 for normal scores.
    """
    roots = np.sqrt(np.abs(table))
    finite = np.isfinite(roots)
    means = roots.sum(axis=1, where=finite, dtype=float) / np.maximum(finite.sum(axis=1), 1)
    spreads = np.where(means > 0, (means / 0.8222) ** 2, 1)
    return np.asarray(1 / np.maximum(spreads, np.median(spreads[1:])))


def combined(tables: Sequence[Singles], factors: Floats, weights: Floats) -> Singles:
    """Labellings × features: Σ weight × factor × value, for attributes × labellings `factors`."""
    scores = np.zeros(tables[0].shape, np.float32)
    for table, scales, weight in zip(tables, factors, weights, strict=True):
        if weight:
            for target, row, scale in zip(scores, table, scales, strict=True):
                target += _finite(row, scale) * np.float32(weight)
    return scores


def learn(
    tables: Sequence[Singles], factors: Floats, cores: int, least: Floats | float = 0
) -> Floats:
    """The weights, on a grid and each no less than `least`, with the most calls at `SEARCH_FDR`.

    Later attributes win a tie.
    """
    grid = weight_grid(len(tables), METHODS["calibrated"].resolution or 1)
    grid = grid[(grid >= least).all(axis=1)]

    def count(labelling: int) -> Floats:
        rows = [_finite(t[labelling], f[labelling]) for t, f in zip(tables, factors, strict=True)]
        return tail_counts_of_sums(np.array(rows), grid, DIGITS)

    counts = thread_map(count, range(len(tables[0])), cores)
    true = next(counts)
    false = (1 + sum(counts)) / (len(tables[0]) - 1)
    calls = np.where(false <= SEARCH_FDR * true, true, 0).max(axis=1)
    return np.asarray(grid[calls.argmax()])


def _finite(values: Singles, factor: float) -> Singles:
    """Rescale; an undefined statistic counts as no evidence, an infinite one as very large."""
    scaled: Singles = np.clip(values * np.float32(factor), -100, 100)
    scaled[np.isnan(scaled)] = 0
    return scaled
