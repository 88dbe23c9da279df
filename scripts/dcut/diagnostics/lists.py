"""The order of the features, and lists of calls at other targets."""

import numpy as np

from dcut.runtime.arrays import Floats, Ints


def ranking(padj: Floats, score: Floats, calls: Ints) -> Ints:
    """The features with calls first, then by padj and by falling |score|; undefined ones last."""
    return np.lexsort((-np.abs(score), padj, calls == 0))


def calls_by_target(padj: Floats, targets: Floats) -> Ints:
    """The number of features with padj ≤ each target."""
    return np.searchsorted(np.sort(padj), targets, side="right")
