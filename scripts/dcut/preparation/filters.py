"""Which features are worth testing. No filter knows which sample is in which group."""

import numpy as np

from dcut.runtime.arrays import Bools, Floats

MIN_COUNT = 5  # edgeR's default of 10 drops changed genes that larger designs can detect
MIN_TOTAL = 15
LARGE_GROUP = 10
LARGE_GROUP_SHARE = 0.7


def expressed(counts: Floats, smaller_group: int) -> Bools:
    """The rule of Chen, Lun & Smyth (2016), as documented for edgeR's filterByExpr.

    Keep a feature with 15 reads in all, and 5 reads at the median library size in as many samples
    as the smaller group has; beyond 10 samples, 70% of the further ones are enough.
    """
    totals = counts.sum(axis=0)
    enough = (counts >= MIN_COUNT * totals / np.median(totals)).sum(axis=1)
    needed = min(smaller_group, LARGE_GROUP + LARGE_GROUP_SHARE * (smaller_group - LARGE_GROUP))
    keep: Bools = (enough >= round(needed, 6)) & (counts.sum(axis=1) >= MIN_TOTAL)
    return keep


def varying(values: Floats) -> Bools:
    """Features that are not the same in every sample."""
    keep: Bools = values.max(axis=1) > values.min(axis=1)
    return keep


def wide_range(normalized: Floats, k: float) -> Bools:
    """(max − min)² / (max + min) > 2k², for values that are not negative (Lai 2010)."""
    high, low = normalized.max(axis=1), normalized.min(axis=1)
    keep: Bools = (high - low) ** 2 > 2 * k**2 * (high + low)
    return keep
