"""The test of gene sets: an excess of calls over genes of like expression.

It rests on the calls, which allow for the correlation between genes. A test of all genes' ranks or
scores finds any set that moves together from sample to sample, whatever the groups.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import bdtrc

from dcut.attributes.plain import SMALLEST
from dcut.discovery.pvalues import benjamini_hochberg
from dcut.runtime.arrays import Bools, Floats, Ints

FEWEST_GENES, MOST_GENES = 10, 500
MOST_CALLS = 500
"""Only so many calls count, the largest changes: where half of the genes are called, a call says
little about what sets the groups apart."""

STRATA = 10
DISCOUNTED = 1
"""Calls of each set that are not counted: false calls come in clusters of related genes."""

SHARED = 0.5
"""A set is folded under a stronger one that has this share of its called genes."""


class Excess(NamedTuple):
    """For each set, the `kind` of call with the smallest p-value, and its numbers of that kind.

    A set of an untested size has no `pvalue` and no `padj`.
    """

    kind: Ints
    counted: Ints
    expected: Floats
    pvalue: Floats
    padj: Floats


def counted_calls(calls: Bools, order: Ints) -> Bools:
    """Kinds × genes, without the calls beyond the first `MOST_CALLS` in this order of the genes."""
    counted = calls.copy()
    counted[:, order[calls[:, order].any(axis=0)][MOST_CALLS:]] = False
    return counted


def call_rates(calls: Bools, means: Floats) -> Floats:
    """Kinds × genes: the share of calls in each gene's decile of `means`."""
    ranks = np.searchsorted(np.sort(means), means)  # ties share a stratum, in any order of the rows
    strata = ranks * STRATA // len(means)
    sizes = np.bincount(strata)[strata]
    return np.array([np.bincount(strata, kind)[strata] / sizes for kind in calls])


def excess_test(members: csr_array, calls: Bools, means: Floats) -> Excess:
    """`members` is sets × genes, and `calls` is kinds (such as up and down) × genes.

    A set of n genes has k calls of a kind, and e are expected from its genes' `call_rates`. Then
    p = P(X ≥ k − 1) for X ~ Binomial(n, e/n), whose tail is heavier than that of the genes' unequal
    rates. The smallest p is multiplied by the number of kinds, and adjusted by Benjamini–Hochberg.
    """
    sizes = np.diff(members.indptr)[:, None]
    called = (members @ calls.T.astype(float)).astype(np.int64)
    expected = members @ call_rates(calls, means).T
    rates = np.minimum(expected / np.maximum(sizes, 1), 1)
    tails = bdtrc(called - DISCOUNTED - 1, sizes, rates)
    best = np.arange(len(sizes)), np.lexsort((-called, tails))[:, 0]
    tested = ((sizes >= FEWEST_GENES) & (sizes <= MOST_GENES)).ravel()
    pvalue = np.where(tested, np.clip(len(calls) * tails[best], SMALLEST, 1), np.nan)
    return Excess(best[1], called[best], expected[best], pvalue, benjamini_hochberg(pvalue))


def leaders(hits: csr_array) -> Ints:
    """The set under which each is folded, or itself. `hits` is sets × their called genes, the
    strongest set first; a set that is folded has none under it."""
    leader, by_gene = np.full(hits.shape[0], -1), hits.tocsc()
    needed = SHARED * np.diff(hits.indptr)
    for row in range(len(leader)):
        if leader[row] < 0:
            genes = hits.indices[hits.indptr[row] : hits.indptr[row + 1]]
            shared = np.bincount(by_gene[:, genes].indices, minlength=len(leader))
            leader[(leader < 0) & (shared >= needed)] = row
    return leader
