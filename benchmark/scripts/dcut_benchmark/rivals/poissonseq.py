"""A reimplementation of PoissonSeq (Li, Witten, Johnstone & Tibshirani 2012) for two groups.

The filter, the number of strata and of permutations, the spline and the estimate of π0 are those
of the authors' program. Unlike it, this never draws a labelling twice.
"""

import numpy as np
from dcut.design import Design
from dcut.preparation.labellings import draw_labellings
from dcut.runtime.arrays import Bools, Floats
from scipy import interpolate, optimize

from dcut_benchmark.rivals.errors import RivalFailedError

DEPTH_ROUNDS = 5
STRATA = 10
SPLINE_KNOTS = 4
ROOTS = (0.5, 5.5)
PERMUTATIONS = 100


def fdr_levels(counts: Floats, labels: Bools, seed: int) -> Floats:
    """The smallest estimated FDR of any list that holds the feature."""
    return _permutation_test(counts, labels, seed)[1]


def pvalues(counts: Floats, labels: Bools, seed: int) -> Floats:
    """The share of the pooled permuted scores that reach the feature's own."""
    return _permutation_test(counts, labels, seed)[0]


def _permutation_test(counts: Floats, labels: Bools, seed: int) -> tuple[Floats, Floats]:
    """P-values and FDR levels; NaN for features with at most 5 reads, or 0.5 per sample.

    Changed features also score higher under permutation, so only the share π0 with the lowest
    scores enters the pool of permuted scores. π0 is twice the share of scores up to the permuted
    median of the central features. The top r of m features have an FDR of π0·m·p / r.
    """
    kept = counts.sum(axis=1) > max(5, 0.5 * len(labels))
    if kept.sum() < 4 * STRATA:
        raise RivalFailedError(f"PoissonSeq needs at least {4 * STRATA} features with reads.")
    drawn = draw_labellings(Design.of(labels), PERMUTATIONS, seed)
    scores = score_statistics(power_transform(counts[kept]), drawn.rows.astype(bool))
    # Where all labellings are used, the true one is among them.
    observed, permuted = scores[0], scores[int(drawn.available > PERMUTATIONS) :]

    pi0 = min(1, 2 * np.mean(observed <= np.median(permuted[:, _central(observed)])))
    pool = np.sort(permuted[:, observed <= np.quantile(observed, pi0)], axis=None)
    tails = 1 - np.searchsorted(pool, observed) / len(pool)

    order = np.argsort(observed)
    called = len(observed) - np.searchsorted(observed[order], observed[order])
    rates = np.minimum.accumulate(pi0 * len(observed) * tails[order] / called)
    results = np.full((2, len(counts)), np.nan)
    results[:, np.flatnonzero(kept)[order]] = tails[order], rates
    return results[0], results[1]


def depth_shares(values: Floats) -> Floats:
    """Each sample's share of the reads of those features whose misfit is in the central half."""
    typical = values
    for _ in range(DEPTH_ROUNDS):
        typical = values[_central(_misfits(values, _shares(typical)))]
    return _shares(typical)


def power_transform(counts: Floats) -> Floats:
    """The root of each feature's counts that makes them as variable as Poisson counts.

    One root is found for each stratum of mean count, and a natural cubic spline in the log of the
    mean, fitted to these by least squares, gives each feature its own.
    """
    levels = np.log(counts.mean(axis=1))
    strata = np.array_split(np.lexsort((*counts.T, levels)), STRATA)
    centres = np.array([levels[stratum].mean() for stratum in strata])
    roots = np.array([_poisson_root(counts[stratum]) for stratum in strata])

    knots = np.quantile(centres, np.linspace(0, 1, SPLINE_KNOTS))
    if not np.diff(knots).all():
        raise RivalFailedError("PoissonSeq needs features that differ in their mean counts.")
    basis = interpolate.CubicSpline(knots, np.eye(SPLINE_KNOTS), bc_type="natural")
    weights = np.linalg.lstsq(basis(centres), roots)[0]
    inside = levels.clip(knots[0], knots[-1])  # a natural spline goes on as a straight line
    fitted = basis(inside) @ weights + (levels - inside) * (basis(inside, 1) @ weights)
    transformed: Floats = counts ** (1 / fitted.clip(*ROOTS)[:, None])
    return transformed


def score_statistics(values: Floats, labellings: Bools) -> Floats:
    """Labellings × features: Σ over both groups of (total − expected)² / expected."""
    totals = values.sum(axis=1)
    share = (labellings @ depth_shares(values))[:, None]
    scores: Floats = (labellings @ values.T - share * totals) ** 2 / (totals * share * (1 - share))
    return scores


def _poisson_root(counts: Floats) -> float:
    """The root at which the central half of the misfits averages n − 1, or the nearer bound."""

    def excess(root: float) -> float:
        values = counts ** (1 / root)
        misfits = _misfits(values, depth_shares(values))
        return float(misfits[_central(misfits)].mean() - (counts.shape[1] - 1))

    low, high = ROOTS
    if excess(low) <= 0:
        return low
    return high if excess(high) >= 0 else optimize.brentq(excess, low, high, xtol=1e-4)


def _misfits(values: Floats, shares: Floats) -> Floats:
    """Pearson's χ² of each feature against the samples' shares, to which an empty sample adds 0."""
    expected = np.outer(values.sum(axis=1), shares[shares > 0])
    misfits: Floats = ((values[:, shares > 0] - expected) ** 2 / expected).sum(axis=1)
    return misfits


def _shares(values: Floats) -> Floats:
    shares: Floats = values.sum(axis=0) / values.sum()
    return shares


def _central(values: Floats) -> Bools:
    low, high = np.quantile(values, [0.25, 0.75])
    central: Bools = (values >= low) & (values <= high)
    return central
