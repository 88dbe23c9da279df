"""The table of the gene sets."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from dcut.enrichment.excess import counted_calls, excess_test, leaders
from dcut.inputs.names import holds_names
from dcut.preparation.gene_sets import GeneSets
from dcut.runtime.arrays import Bools, Ints

NO_CALL = ("none", "filtered")
SIZES = ["score", "log2FoldChangeShrunk"]
"""What orders the genes by their change: the last, and where that is tied or missing, the first."""


def set_table(sets: GeneSets, table: pd.DataFrame, fdr: float) -> pd.DataFrame:
    """One row per set, the strongest first, from the table of the features."""
    tested = np.flatnonzero(table["call"] != "filtered")
    call = table["call"].to_numpy(object)[tested]
    kinds = np.array(sorted(set(call) - set(NO_CALL)) or [""], object)
    calls = call == kinds[:, None]
    entries = np.ones(len(sets.members)), sets.members, sets.starts
    members = csr_array(entries, shape=(len(sets.names), len(table)))[:, tested]
    largest_first = np.lexsort(-np.abs(table.reindex(columns=SIZES).to_numpy(float)[tested].T))
    counted = counted_calls(calls, largest_first)
    found = excess_test(members, counted, table["baseMean"].to_numpy(float)[tested])

    hits = _hits(members, calls, found.kind)
    called = np.diff(hits.indptr).astype(np.int64)
    with np.errstate(invalid="ignore"):  # no gene is called, or none of the set is tested
        enrichment = found.counted / found.expected
    order = np.lexsort((-enrichment, found.pvalue))
    chosen = order[found.padj[order] <= fdr]
    names, under = np.array(sets.names, object), np.full(len(order), "", object)
    leader = chosen[leaders(_hits(members[chosen], counted, found.kind[chosen]))]
    under[chosen] = np.where(leader == chosen, "", names[leader])

    direction = np.where(called > 0, kinds[found.kind], "")
    verdict = np.where(found.padj <= fdr, direction, "none")
    columns = {
        "description": sets.descriptions,
        "source": sets.sources,
        "size": np.diff(sets.starts),
        "direction": direction,
        "called": called,
        "opposite": (members @ calls.any(axis=0)).astype(np.int64) - called,
        "counted": found.counted,
        "expected": found.expected,
        "enrichment": enrichment,
        "pvalue": found.pvalue,
        "padj": found.padj,
        "call": np.where(np.isnan(found.padj), "filtered", verdict),
        "folded_under": under,
        "genes": _listed(hits, table.iloc[tested], largest_first),
    }
    return pd.DataFrame(columns, pd.Index(names, dtype=object, name="set")).iloc[order]


def _hits(members: csr_array, calls: Bools, kind: Ints) -> csr_array:
    """Sets × those of their genes that have a call of the set's kind."""
    hits = members.copy()
    hits.data *= calls[np.repeat(kind, np.diff(hits.indptr)), hits.indices]
    hits.eliminate_zeros()
    return hits


def _listed(hits: csr_array, table: pd.DataFrame, order: Ints) -> list[str]:
    """Each row's genes in this order, by symbol or else by id."""
    symbols = next((cells for title, cells in table.items() if holds_names(str(title))), None)
    ids = table.index.to_numpy(object)
    labels = ids if symbols is None else np.where(symbols != "", symbols.to_numpy(object), ids)
    ranked = hits[:, order].sorted_indices()
    genes = labels[order][ranked.indices].tolist()
    return [", ".join(genes[start:end]) for start, end in pairwise(ranked.indptr.tolist())]
