"""The features that `label` chooses for the plots."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from dcut.diagnostics.findings import Chosen, Findings, names_column
from dcut.diagnostics.normalized import log_normalized
from dcut.diagnostics.sample_checks import check_samples
from dcut.inputs.names import folded, listing
from dcut.options import MOST_LABELS
from dcut.preparation.study import Study
from dcut.runtime.arrays import Ints


class Matches(NamedTuple):
    """The table's `rows` that were named, in that order; the names that match no feature, and
    those that match only filtered ones."""

    rows: Ints
    unknown: list[str]
    filtered: list[str]


def match(table: pd.DataFrame, names: Sequence[str]) -> Matches:
    """Look for each name among the ids and symbols: as it is, or else without its letter case and
    version. A symbol of several features stands for the tested ones among them."""
    exact, loose = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    wanted = set(map(_loosely, names))
    for cells in (table.index, *(table[column] for column in names_column(table))):
        for row, cell in enumerate(map(str, cells.tolist())):
            if (key := _loosely(cell)) in wanted:
                exact[cell].append(row)
                loose[key].append(row)
    tested = (table["call"] != "filtered").to_numpy()
    found = {name: exact.get(name) or loose[_loosely(name)] for name in names}
    rows = [row for own in found.values() for row in [r for r in own if tested[r]] or own[:1]]
    return Matches(
        np.array(list(dict.fromkeys(rows))[:MOST_LABELS], np.int64),
        [name for name, own in found.items() if not own],
        [name for name, own in found.items() if own and not tested[own].any()],
    )


def label_notes(table: pd.DataFrame, names: Sequence[str] | None) -> list[str]:
    """On the names that the plots leave out. They do not stop a run, since no result is wrong."""
    if not names:
        return []
    found, notes = match(table, names), []
    if found.unknown:
        known = "id or symbol" if names_column(table) else "id (the table has no symbols)"
        notes.append(f"`label` names what is no feature's {known}: {listing(found.unknown)}.")
    if found.filtered:
        notes.append(
            "`label` names features that were filtered, and so are in neither the volcano plot "
            f"nor the heat map: {listing(found.filtered)}."
        )
    return notes


def with_chosen(findings: Findings, study: Study, rows: Ints) -> Findings:
    """The findings with these rows of the table in the plots, in place of the strongest."""
    if not len(rows):
        return findings
    found = findings.diagnostics
    ranks = pd.Index(found.ranked).get_indexer(pd.Index(rows))
    ranks = ranks[ranks >= 0]
    found = replace(found, chosen=Chosen(rows, log_normalized(study, rows).to_numpy(), ranks))
    if len(ranks):
        tested = pd.Index(study.tested).get_indexer(pd.Index(found.ranked[ranks]))
        found = replace(found, heat_ranks=ranks, heat=check_samples(study, tested)[1])
    return replace(findings, diagnostics=found)


def _loosely(name: str) -> str:
    """An accession has at least five digits before its version; Nkx2.5 is a name."""
    stem, _, version = name.rpartition(".")
    versioned = version.isdecimal() and len(stem) >= 5 and stem[-5:].isdecimal()
    return folded(stem if versioned else name)
