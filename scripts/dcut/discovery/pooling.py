"""From the scores of the true and the permuted labellings to p-values."""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import log_ndtr

from dcut.attributes.plain import SMALLEST
from dcut.discovery.tails import levels, tail_counts
from dcut.runtime.arrays import Floats, Singles

DIGITS = 11


def pooled_pvalues(scores: Singles, permuted: Singles) -> tuple[Floats, float]:
    """Two-sided p-values from the permuted scores of all features, and the unchanged share π0.

    p = (1 + Σ w·[|permuted score| ≥ |score|]) / (1 + Σ w). Changed features distort the pool, so
    each feature's weight w is its chance of being unchanged: min(1, 1 / density of the p-values at
    its own), from the falling density that fits them best. π0 is the mean weight.
    Beyond the largest permuted score, p falls on as a normal tail does.
    """
    own, count = levels(scores, DIGITS), len(scores)
    # Features of one level share a weight, so that their order has no effect.
    distinct, position, sizes = np.unique(-own, return_inverse=True, return_counts=True)

    def pvalues_given(weights: Floats) -> Floats:
        tails = tail_counts(permuted, weights, DIGITS)
        result: Floats = (1 + tails[-distinct]) / (1 + tails[0])
        return result

    gaps = np.diff(pvalues_given(np.ones(count)), prepend=0) * count / sizes
    weights = np.minimum(isotonic_regression(gaps, weights=sizes).x, 1)[position]
    size, top = np.abs(scores, dtype=float), float(max(permuted.max(), -permuted.min()))
    beyond = np.exp(log_ndtr(-np.maximum(size, top)) - log_ndtr(-top))
    return np.maximum(pvalues_given(weights)[position] * beyond, SMALLEST), float(weights.mean())
