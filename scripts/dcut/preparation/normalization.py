"""Size factors. None of them looks at the labels."""

import numpy as np

from dcut.runtime.arrays import Floats

FEWEST_COMPLETE = 10


def median_of_ratios(counts: Floats) -> Floats:
    """Median ratio of each sample to the features' geometric means (Anders & Huber 2010)."""
    logs = np.log(counts[(counts > 0).all(axis=1)])
    factors: Floats = np.exp(median_offsets(logs))
    return factors


def positive_counts(counts: Floats) -> Floats:
    """The median of ratios for tables full of zeros, known from DESeq2 as `poscounts`.

    A feature's reference is the n-th root of the product of its positive counts, for n samples. A
    sample's factor is the median of its positive counts over their references, and the factors are
    scaled to a geometric mean of 1.
    """
    positive = counts > 0
    logs = np.log(counts, where=positive, out=np.zeros(counts.shape))
    logs -= logs.mean(axis=1, keepdims=True)
    medians = np.array([np.median(x[seen]) for x, seen in zip(logs.T, positive.T, strict=True)])
    factors: Floats = np.exp(medians - medians.mean())
    return factors


def equal_totals(values: Floats) -> Floats:
    """Each sample's total over the mean total."""
    totals = values.sum(axis=0)
    factors: Floats = totals / totals.mean()
    return factors


def median_offsets(logs: Floats) -> Floats:
    """Each sample's median difference from the features' means: the median of ratios, in logs."""
    return np.asarray(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))


def standard_factors(counts: Floats) -> tuple[Floats, list[str]]:
    """The median of ratios, or `positive_counts` and a note if too few features have no zero."""
    complete = int((counts > 0).all(axis=1).sum())
    if complete >= min(FEWEST_COMPLETE, len(counts) / 2):
        return median_of_ratios(counts), []
    which = "Almost every" if complete else "Every"
    return positive_counts(counts), [
        f"{which} tested feature has a zero in some sample, so the size factors come from the "
        "positive counts (DESeq2's poscounts)."
    ]
