"""P-values, and their adjustment for multiple testing."""

from functools import partial

import numpy as np
from scipy.special import ndtr, stdtr

from dcut.attributes.plain import SMALLEST, PlainTest
from dcut.runtime.arrays import Floats


def t_test(statistic: Floats, df: float) -> Floats:
    """p = 2·P(T > |statistic|) on `df` degrees of freedom; normal if those are ∞."""
    tail = ndtr if df == np.inf else partial(stdtr, df)
    return np.asarray(np.maximum(2 * tail(-np.abs(statistic)), SMALLEST), float)


def threshold_test(test: PlainTest, threshold: float) -> Floats:
    """For the hypothesis |effect| ≤ threshold (McCarthy & Smyth 2009); at 0 it is `t_test`.

    p = P(T > |t| − m) + P(T > |t| + m), where m is the threshold in standard errors.
    """
    if not threshold:
        return t_test(test.t, test.df)
    size, margin = np.abs(test.t), threshold / np.where(test.errors > 0, test.errors, np.inf)
    tails = stdtr(test.df, margin - size) + stdtr(test.df, -margin - size)
    return np.asarray(np.maximum(tails, SMALLEST), float)


def beyond_threshold(test: PlainTest, threshold: float) -> Floats:
    """t of the part of the effect that exceeds the threshold."""
    margin = threshold / np.where(test.errors > 0, test.errors, np.inf)
    return np.asarray(np.sign(test.t) * np.maximum(np.abs(test.t) - margin, 0))


def benjamini_hochberg(pvalues: Floats) -> Floats:
    """min over j ≥ i of m·p(j)/j for the i-th smallest of the m p-values that are not NaN."""
    order = np.argsort(pvalues)[: np.count_nonzero(~np.isnan(pvalues))]
    ratios = pvalues[order] * len(order) / np.arange(1, len(order) + 1)
    adjusted = np.full(len(pvalues), np.nan)
    adjusted[order] = np.minimum(np.minimum.accumulate(ratios[::-1])[::-1], 1)
    return adjusted


def unchanged_share(pvalues: Floats) -> float:
    """Storey's π0 at λ = ½: 2·(1 + the number of p-values above ½) / m, at most 1."""
    return min(2 * (1 + np.sum(pvalues > 0.5).item()) / np.sum(~np.isnan(pvalues)).item(), 1.0)
