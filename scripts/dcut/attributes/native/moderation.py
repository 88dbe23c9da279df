"""Empirical Bayes moderation of variances (Smyth 2004, sections 3 and 6.2)."""

from typing import NamedTuple

import numpy as np
from scipy.special import digamma, zeta

from dcut.attributes.native.quantiles import median
from dcut.runtime.arrays import Floats

VARIANCE_FLOOR = 1e-5  # times the median, as in limma, so that a variance of 0 has a logarithm


class Moderated(NamedTuple):
    """The prior's degrees of freedom (possibly infinite) and variance, and each posterior."""

    prior_df: float
    prior_variance: float
    variances: Floats


def moderate(variances: Floats, df: float) -> Moderated:
    """Shrink variances s², each on `df` = d degrees of freedom, towards a common prior.

    With e = log s² − ψ(d/2) + log(d/2), the prior solves ψ′(d₀/2) = var(e) − ψ′(d/2) and
    log s₀² = mean(e) + ψ(d₀/2) − log(d₀/2). The posterior is (d₀s₀² + d·s²) / (d₀ + d).
    If the variances differ no more than chance explains, d₀ is infinite and all get their mean.
    """
    if len(variances) < 2 or not np.isfinite(variances).all():
        return Moderated(0.0, float(variances.sum()), variances)
    positive = floored(variances)
    logs = np.log(positive)
    centre = logs.mean()
    logs -= centre
    excess = np.square(logs, out=logs).sum() / (len(logs) - 1) - trigamma(df / 2)
    if excess <= 0:
        common = float(positive.mean())
        return Moderated(np.inf, common, np.full(len(variances), common))
    prior_df = 2 * _inverse_trigamma(excess)
    prior = float(np.exp(centre - _log_bias(df) + _log_bias(prior_df)))
    return Moderated(prior_df, prior, (df * variances + prior_df * prior) / (df + prior_df))


def floored(variances: Floats) -> Floats:
    """The variances, none of them 0."""
    return np.maximum(variances, VARIANCE_FLOOR * (median(variances) or 1.0))


def trigamma(x: float) -> float:
    """ψ′(x); ψ′(d/2) is the variance of log χ² on d degrees of freedom."""
    return float(zeta(2, x))


def _log_bias(df: float) -> float:
    """The mean of log(χ²/df)."""
    return float(digamma(df / 2) - np.log(df / 2))


def _inverse_trigamma(target: float) -> float:
    """Newton's method on 1/ψ′, which is convex and nearly linear (Smyth 2004, appendix)."""
    x, step = 0.5 + 1 / target, np.inf
    while step > 1e-10 * x:
        value = trigamma(x)
        step = value * (1 - value / target) / (2 * float(zeta(3, x)))
        x -= step
    return x
