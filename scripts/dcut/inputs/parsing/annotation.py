"""`annotation`: the features' symbols and other columns, from a GTF, a GFF3 or a table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.decoding.delimited import best_layout, headless_layout, read_grid
from dcut.inputs.decoding.files import Document, documents
from dcut.inputs.decoding.gff import is_gff, read_attributes
from dcut.inputs.matching import VERSION, are_few, looked_up
from dcut.inputs.names import ID_TITLE, are_row_numbers, holds_names, listing
from dcut.inputs.parsing.symbols import (
    GAPS,
    SYMBOL,
    SYMBOL_KEYS,
    SYMBOL_TITLES,
    can_be_symbols,
    inherited,
    record_symbols,
    symbol_column,
)
from dcut.inputs.table import Table

ID_KEYS = ["gene_id", "transcript_id", "ID"]
BIOTYPE_KEYS = ["gene_biotype", "gene_type", "biotype"]


def annotated(table: Table, path: str | None) -> Table:
    """The table with the file's columns before its own, the symbols first.

    Of several rows for one id, each column takes the first cell that is filled.
    """
    if path is None:
        return table
    document = next(documents(path), None)
    rows, notes = _records(document) if document and is_gff(document) else _rows(path, table)
    rows = rows[rows.index != ""]
    rows = rows.mask(rows.isin(GAPS)).groupby(level=0, sort=False).first()
    found = looked_up(table.ids, {name: name for name in rows.index})
    if are_few(matched := sum(map(bool, found)), len(found), len(rows)):
        raise InputError(
            f"{path} has {matched:,} of the {len(found):,} features of {table.source}. Its ids are "
            f"like {listing(rows.index[:3])}, and the table's like {listing(table.ids[:3])}; give "
            "`annotation` a file of the same species that has the table's kind of id."
        )
    columns = [(str(t), x.to_numpy(object, na_value="")) for t, x in rows.reindex(found).items()]
    if matched < len(found):
        lacking = table.ids[np.array(found, object) == ""]
        notes.append(f"{path} lacks {len(lacking):,} features, such as {listing(lacking[:3])}.")
    added = dict(columns)
    own = [(t, x) for t, x in table.annotation if not np.array_equal(x, added.get(t, []))]
    return replace(table, annotation=columns + own).noting(*notes)


def _records(document: Document) -> tuple[pd.DataFrame, list[str]]:
    """The symbol and the biotype of the gene, under the id of each gene and transcript."""
    records = read_attributes(document, list(dict.fromkeys(ID_KEYS + SYMBOL_KEYS + BIOTYPE_KEYS)))
    stated = records["gene_biotype"].where(records["gene_biotype"] != "", records["gene_type"])
    facts = pd.DataFrame(
        {SYMBOL: record_symbols(records), "gene_biotype": inherited(records, stated, "biotype")}
    )
    facts = facts.loc[:, (facts != "").any()]
    if SYMBOL not in facts:
        raise InputError(
            f"{document.name} has no symbols: no record has a gene_name, gene or Name. Give "
            "`annotation` a file that has, or a table of ids and symbols."
        )
    return pd.concat([facts.set_axis(records[key]) for key in ID_KEYS]), list(document.notes)


def _rows(path: str, table: Table) -> tuple[pd.DataFrame, list[str]]:
    """A table's other columns, under the one that has most of the features' ids."""
    layout = best_layout(path, _known_titles)
    if not (titled := _known_titles(layout.titles)):
        layout = headless_layout(layout.document) or layout
    width, name = len(layout.titles), layout.document.name
    grid = read_grid(layout, min(limits.MAX_FEATURES, limits.MAX_VALUES // width))
    limits.check_size(name, len(grid.cells), width)
    cells = {i: x for i in range(width) if any(x := grid.texts(i))}
    if not layout.titles[0] and width > 2 and 0 in cells and are_row_numbers(list(cells[0])):
        del cells[0]
    if len(cells) < 2:
        raise InputError(f"{name} needs a column of ids and one of symbols, or must be a GTF.")

    stems = {VERSION.sub("", feature.partition("|")[0]) for feature in table.ids}
    first = max(cells, key=lambda i: len(stems & {VERSION.sub("", x) for x in set(cells[i])}))
    ids, notes = cells.pop(first), list(grid.notes)
    titles = {i: layout.titles[i] for i in cells}
    if not titled:
        if len(possible := [i for i in cells if can_be_symbols(cells[i])]) != 1:
            raise InputError(
                f"{name} does not show which column has the symbols; give it a header, with the "
                "title 'symbol' for that column."
            )
        titles = {possible[0]: SYMBOL}
    elif (at := symbol_column({i: [title] for i, title in titles.items()}, cells)) is not None:
        title = titles.pop(at)
        titles = {at: title if holds_names(title) else SYMBOL, **titles}
    elif symbol_column({first: [layout.titles[first]]}, {first: ids}) is None:
        notes.append(f"No column of {name} is taken for symbols; if one has them, title it symbol.")
    frame = pd.DataFrame({i: cells[i] for i in titles}, pd.Index(ids, dtype=object), dtype=object)
    return frame.set_axis(list(titles.values()), axis=1), notes


def _known_titles(cells: list[str]) -> int:
    return sum(any(x.fullmatch(cell) for x in (ID_TITLE, *SYMBOL_TITLES)) for cell in cells)
