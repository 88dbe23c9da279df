"""A reimplementation of the two-stage Poisson model, TSPM (Auer & Doerge 2011)."""

import numpy as np
from dcut.attributes.native.tmm import tmm_library_sizes
from dcut.discovery.pvalues import benjamini_hochberg
from dcut.runtime.arrays import Bools, Floats
from scipy import special, stats

BAND_ERROR = 0.05


def fdr_levels(counts: Floats, labels: Bools, seed: int) -> Floats:
    """Benjamini–Hochberg within each of the two classes of features, with TMM library sizes."""
    seen = counts.any(axis=1)
    pvalues, wide = two_stage_test(counts[seen], labels, tmm_library_sizes(counts))
    levels = np.full(len(counts), np.nan)
    for members in (wide, ~wide):
        levels[np.flatnonzero(seen)[members]] = benjamini_hochberg(pvalues[members])
    return levels


def two_stage_test(counts: Floats, labels: Bools, sizes: Floats) -> tuple[Floats, Bools]:
    """P-values, and which features are overdispersed.

    The Poisson model has one rate per group, so its fit is μ = h·(the group's total), where the
    leverage h is the sample's share of its group's library sizes. With X² = Σ (y − μ)² / μ, the
    adjusted score statistic for overdispersion is (X² − Σ (y/μ − h))² / 2n. With L the fall in
    deviance from one common rate, an overdispersed feature has L / (X² / (n − 2)) referred to
    F(1, n − 2), and any other has L referred to χ²(1).
    """
    together = labels[:, None] == labels
    leverages = sizes / (sizes @ together)
    means = (counts @ together) * leverages
    relative = np.divide(counts, means, out=np.zeros_like(means), where=means > 0)
    pearson = (means * (relative - 1) ** 2).sum(axis=1)
    wide = overdispersed((pearson - (relative - leverages).sum(axis=1)) ** 2 / (2 * len(labels)))

    common = np.outer(counts.sum(axis=1), sizes / sizes.sum())
    fall = np.maximum(_deviance(counts, common) - _deviance(counts, means), 0)
    df = len(labels) - 2
    ratios = fall / np.maximum(pearson / df, np.finfo(float).eps)
    return np.where(wide, stats.f.sf(ratios, 1, df), stats.chi2.sf(fall, 1)), wide


def overdispersed(scores: Floats) -> Bools:
    """The scores from the first one that leaves the Working–Hotelling band of their Q–Q plot.

    Over the m quantiles q of χ²(1), whose variance is 2, the band's upper edge is
    q + W·√(2/m + (q − q̄)² / Σ(q − q̄)²), and at least 1, as in the authors' program.
    """
    m = len(scores)
    quantiles = stats.chi2.ppf((np.arange(m) + 0.5) / m, 1)
    squares = (quantiles - quantiles.mean()) ** 2
    width = np.sqrt(2 * stats.f.isf(BAND_ERROR / m, 1, m - 1))
    edge = np.maximum(quantiles + width * np.sqrt(2 / m + squares / squares.sum()), 1)
    ordered = np.sort(scores)
    wide: Bools = scores >= ordered[ordered > edge].min(initial=np.inf)
    return wide


def _deviance(counts: Floats, means: Floats) -> Floats:
    deviance: Floats = 2 * special.kl_div(counts, means).sum(axis=1)
    return deviance
