"""One way of testing every feature, and how several become one list."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from dcut.arrays import Floats


class View(NamedTuple):
    """A signed statistic, its p-value, and the target FDR from which it is called; or NaN.

    `padj` allows for the view's share of the errors, and is not cut off at 1.
    """

    statistic: Floats
    pvalue: Floats
    padj: Floats


def join(views: Sequence[View]) -> View:
    """Each feature takes the view with its lowest `padj`.

    Adjusted p-values tie in runs, and the views' statistics have different scales. So the features
    are ranked by padj, then by p-value and statistic; the r-th of m gets the normal score of
    padj × r/m, the p-value from which Benjamini and Hochberg's procedure would give that padj.
    """
    source = np.nan_to_num([view.padj for view in views], nan=np.inf).argmin(axis=0)
    statistic, pvalue, padj = (np.choose(source, part) for part in zip(*views, strict=True))
    defined = np.flatnonzero(~np.isnan(padj))
    keys = np.array([-np.abs(statistic), pvalue, padj])[:, defined]
    order = np.lexsort(keys)
    runs = np.cumsum(np.diff(keys[:, order], prepend=np.nan).any(axis=0))  # of equal features
    ranks = np.full(len(padj), np.nan)
    ranks[defined[order]] = np.searchsorted(runs, runs, "right") / (len(order) + 1)
    padj = np.minimum(padj, 1)
    return View(np.sign(statistic) * -ndtri(padj * ranks / 2), pvalue, padj)
