"""The adjusted view: does a feature stand out from what hidden factors do to permuted labels?"""

from typing import NamedTuple

import numpy as np

from dcut.arrays import Bools, Floats
from dcut.attributes.table import AttributeTable
from dcut.discovery.combination import combined, learn, scale_factors
from dcut.discovery.pooling import any_change_pvalue, pooled_pvalues
from dcut.discovery.pvalues import benjamini_hochberg
from dcut.discovery.view import View

SHARE = 0.8  # of the target FDR
FAVOURITE = "sphered"


class Adjusted(NamedTuple):
    """The view; the weights and scale factors of its score; π0; and whether anything differs."""

    view: View
    weights: Floats
    factors: Floats
    unchanged: float
    any_change: float


def defined_features(tables: dict[str, AttributeTable]) -> Bools:
    """Those that have a value of every attribute."""
    return np.asarray(~np.logical_or.reduce([np.isnan(t.observed) for t in tables.values()]))


def adjusted_view(tables: dict[str, AttributeTable], cores: int) -> Adjusted:
    """padj = (π0 × Benjamini–Hochberg + the p-value that anything differs) / SHARE.

    The second term is the chance that the whole list is one cluster of correlated features, such as
    the Y chromosome. It is taken before learning, which would flatter the true labelling.
    """
    defined = defined_features(tables)
    rows = [table.rows if defined.all() else table.rows[:, defined] for table in tables.values()]
    favoured = np.array([name == FAVOURITE for name in tables])
    # The favourite has been scaled on its unchanged features.
    factors = np.array(
        [
            np.ones(len(t)) if own else scale_factors(t)
            for t, own in zip(rows, favoured, strict=True)
        ]
    )
    fixed = favoured / 1 if favoured.any() else np.full(len(rows), 1 / len(rows))
    scores = combined(rows, factors, fixed)
    anything = any_change_pvalue(scores)
    weights = learn(rows, factors, fixed, cores)
    if (weights != fixed).any():
        scores = combined(rows, factors, weights)
    pvalues, unchanged = pooled_pvalues(scores)
    view = np.full((3, len(defined)), np.nan)
    view[:, defined] = (
        scores[0],
        pvalues,
        (unchanged * benjamini_hochberg(pvalues) + anything) / SHARE,
    )
    return Adjusted(View(*view), weights, factors, unchanged, anything)
