"""The prior of the dispersions: a trend over the mean, and a spread about it (Love et al. 2014)."""

import logging
from functools import cache

import numpy as np
from scipy.special import gammainc

from dcut.attributes.native.moderation import trigamma
from dcut.attributes.native.nb_dispersion import SMALLEST_DISPERSION
from dcut.runtime.arrays import Floats
from dcut.runtime.jit import summing_kernel

logger = logging.getLogger(__name__)

INFORMATIVE = 100 * SMALLEST_DISPERSION  # as in DESeq2: below it, no more than Poisson
LOWEST_RATIO, HIGHEST_RATIO = 1e-4, 15.0  # genes further from the trend do not shape it
TOLERANCE = 1e-6  # of the squared changes in the logarithms of its coefficients
ITERATIONS = 100
COLLINEAR = 1e-14  # a relative determinant at which all genes have one mean
FEW_DF = 3
SMALLEST_VARIANCE = 0.25
LOCAL_SPAN, LOCAL_KNOTS = 0.7, 30  # the span is locfit's default
BIN_EDGES = np.arange(-20, 21) / 2
VARIANCES = np.geomspace(SMALLEST_VARIANCE, 8, 200)
RARE = 1e-4  # added to each bin's probability, so that a few stray genes decide nothing


def dispersion_trend(means: Floats, dispersions: Floats) -> Floats | None:
    """Each gene's expected dispersion: parametric, else local, else None. Fallbacks are logged."""
    informative = dispersions > INFORMATIVE
    trend = None
    if informative.any():
        known = dispersions[informative]
        intercept, slope = _parametric(1 / means[informative], known, known.mean())
        if slope:
            return intercept + slope / means
        trend = _local(means[informative], dispersions[informative], means)
    if trend is None:
        logger.warning(
            "deseq2: no dispersion trend could be fitted in one labelling, "
            "so the gene-wise estimates are used."
        )
    else:
        logger.warning(
            "deseq2: the dispersion trend a/mean + b did not fit in one labelling, "
            "so a local regression is used."
        )
    return trend


@summing_kernel
def _parametric(x: Floats, y: Floats, start: float) -> tuple[float, float]:
    """Gamma regression y = α₀ + α₁·x by Fisher scoring; zeros if it finds no positive pair.

    Each step leaves out the outliers of the present line, and at most halves a coefficient.
    """
    intercept = slope = start
    for _ in range(ITERATIONS):
        s0 = s1 = s2 = t0 = t1 = 0.0
        for gene in range(len(x)):
            inverse = 1.0 / (intercept + slope * x[gene])
            ratio = y[gene] * inverse
            weight = inverse * inverse * ((ratio > LOWEST_RATIO) & (ratio < HIGHEST_RATIO))
            s0, s1, s2 = s0 + weight, s1 + weight * x[gene], s2 + weight * x[gene] * x[gene]
            t0, t1 = t0 + weight * y[gene], t1 + weight * x[gene] * y[gene]
        if s0 * s2 - s1 * s1 <= COLLINEAR * s0 * s2:
            break
        new_slope = max((s0 * t1 - s1 * t0) / (s0 * s2 - s1 * s1), slope / 2)
        new_intercept = max((t0 - new_slope * s1) / s0, intercept / 2)
        change = np.log(new_intercept / intercept) ** 2 + np.log(new_slope / slope) ** 2
        intercept, slope = new_intercept, new_slope
        if change < TOLERANCE:
            return intercept, slope
    return 0.0, 0.0


def _local(means: Floats, dispersions: Floats, wanted: Floats) -> Floats | None:
    """Local quadratic regression of log α on log mean, weighted by the mean (Loader 1999).

    It is fitted at evenly spaced knots, with tricube weights, and is straight between them.
    """
    x, y = np.log(means), np.log(dispersions)
    knots, heights = np.log(np.geomspace(wanted.min(), wanted.max(), LOCAL_KNOTS)), []
    for knot in knots:
        distances = np.abs(x - knot)
        radius = np.quantile(distances, LOCAL_SPAN, method="lower")
        near = distances < radius
        if len(np.unique(x[near])) < 3:
            return None
        u = (x[near] - knot) / radius
        roots = np.sqrt(means[near] * (1 - np.abs(u * u * u)) ** 3)
        heights.append(np.linalg.lstsq(np.vander(u, 3) * roots[:, None], y[near] * roots)[0][-1])
    return np.asarray(np.exp(np.interp(np.log(wanted), knots, np.clip(heights, y.min(), y.max()))))


def prior_variance(residuals: Floats, robust_variance: float, df: int) -> float:
    """The variance of true log dispersions around the trend, at least 0.25.

    It is the residuals' robust variance less ψ′(df/2), that of sampling. With df ≤ 3 the
    residuals are far from normal, and it is the σ² for which log(χ²/df) + N(0, σ²) is closest
    to their histogram in Kullback–Leibler divergence.
    """
    if df > FEW_DF:
        return max(robust_variance - trigamma(df / 2), SMALLEST_VARIANCE)
    counts = np.histogram(residuals, BIN_EDGES)[0]
    return float(VARIANCES[np.argmax((counts * _log_probabilities(df)).sum(axis=1))])


@cache
def _log_probabilities(df: int) -> Floats:
    """VARIANCES × bins. The paper simulates them; here they come from quadrature over N(0, σ²)."""
    shifts = np.arange(-120, 121) / 8
    density = np.exp(-(shifts**2) / (2 * VARIANCES[:, None]))
    bins = np.diff(gammainc(df / 2, df / 2 * np.exp(BIN_EDGES - shifts[:, None])))
    mixed = np.einsum("vs,sb->vb", density, bins)
    return np.asarray(np.log(mixed / mixed.sum(axis=1, keepdims=True) + RARE))
