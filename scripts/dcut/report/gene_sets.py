"""The gene sets as the report and the index show them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dcut.diagnostics.findings import Findings
from dcut.enrichment.excess import FEWEST_GENES, MOST_CALLS, MOST_GENES
from dcut.report.packing import packed
from dcut.report.wording import templates

SETS_IN_REPORT = 300
SETS_IN_INDEX = 40
GENES_NAMED = 6


class SetSection(NamedTuple):
    """The report's section, and what the methods paragraph says of it."""

    html: str
    tested: int
    sizes: tuple[int, int] = FEWEST_GENES, MOST_GENES
    most_calls: int = MOST_CALLS


def set_section(findings: Findings) -> SetSection | None:
    """It is rendered apart from the page, whose table takes the room that is left."""
    if findings.gene_sets is None:
        return None
    table, sets = findings.gene_sets
    called = _called(table)
    shown = called.sort_values("folded_under", key=lambda x: x != "", kind="stable")
    shown = shown.head(SETS_IN_REPORT)
    rows = [sets.rows(at) for at in pd.Index(sets.names).get_indexer(shown.index)]
    used = np.unique(np.concatenate([sets.members[:0], *rows]))
    members = {
        "ids": findings.table.index[used].tolist(),
        "sets": [np.searchsorted(used, each).tolist() for each in rows],
    }
    lines = shown.reset_index().assign(number=range(len(shown))).to_dict("records")
    tested = int(table["padj"].notna().sum())
    template = templates().get_template("gene_sets.html")
    html = template.render(
        lines=lines,
        total=len(table),
        tested=tested,
        sizes=(FEWEST_GENES, MOST_GENES),
        most_calls=MOST_CALLS,
        called=len(called),
        leading=int((called["folded_under"] == "").sum()),
        calls=findings.called,
        fdr=findings.summary["fdr"],
        genes_named=GENES_NAMED,
        members=packed(members),
    )
    return SetSection(html, tested)


def sets_by_contrast(tables: Mapping[str, pd.DataFrame | None]) -> dict[str, Any] | None:
    """The sets that head a line in any contrast, with their results in every one.

    The contrasts take turns, each with its strongest first, so that none crowds out the others.
    """
    given = {name: table for name, table in tables.items() if table is not None}
    if not given:
        return None
    leading = [_called(table).query("folded_under == ''").reset_index() for table in given.values()]
    names = pd.concat([each["set"] for each in leading]).sort_index(kind="stable").unique()
    shown = list(names[:SETS_IN_INDEX])
    cells = [
        table[["call", "padj"]].reindex(shown).fillna({"call": "filtered"}).to_dict("records")
        for table in given.values()
    ]
    rows = list(zip(shown, zip(*cells, strict=True), strict=True))
    return {"contrasts": list(given), "rows": rows, "leading": len(names)}


def _called(table: pd.DataFrame) -> pd.DataFrame:
    return table[~table["call"].isin(["none", "filtered"])]
