"""The ids, values and annotation of a document whose columns are known."""

from collections.abc import Collection
from contextlib import closing

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.id_columns import may_name_features
from dcut.inputs.layout import Layout
from dcut.inputs.numerals import NumberStyle, number_style
from dcut.inputs.rows import Batch, batches
from dcut.inputs.table import Table, Texts, sample_values, texts, to_numbers

PREVIEW_CELLS = 30_000


def first_batch(layout: Layout) -> Batch:
    """The first rows of a document, which must have some."""
    with closing(batches(layout)) as rows:
        batch = next(rows, None)
    if batch is None:
        advice = ""
        if "ID_REF" in layout.titles:
            advice = "; GEO keeps the counts of a sequencing series in its supplementary files"
        raise InputError(f"{layout.document.name} is an empty table: it has no rows{advice}.")
    return batch


def read_columns(
    first: Batch,
    id_column: int,
    columns: dict[str, int],
    others: Collection[int],
    counts: bool,
) -> tuple[Table, list[int]]:
    """Read each sample's column, given the document's `first_batch`.

    Those of the `others` that hold text become annotation; the positions of the rest are returned.
    """
    layout = first.layout
    seen = first.spread(max(20, PREVIEW_CELLS // len(layout.titles))).parse()
    cells = seen[list(columns.values())].to_numpy().ravel()
    style = number_style(cells, layout.separator, counts, layout.document.name)
    textual = _text_columns(seen, others, style)
    textual |= {i for i in others if may_name_features(layout.titles[i], layout.titles[id_column])}
    while True:
        numeric = [column for column in others if column not in textual]
        outcome = _read(layout, id_column, columns, sorted(textual), numeric, style)
        if isinstance(outcome, Table):
            return outcome, numeric
        textual |= outcome  # text further down, as in a column of chromosomes: read it as text


def _text_columns(frame: pd.DataFrame, columns: Collection[int], style: NumberStyle) -> set[int]:
    return {column for column in columns if to_numbers(frame[column], style)[1].any()}


def _read(
    layout: Layout,
    id_column: int,
    columns: dict[str, int],
    textual: list[int],
    numeric: list[int],
    style: NumberStyle,
) -> Table | set[int]:
    """The table, or else those of the `numeric` columns that turn out to hold text."""
    document = layout.document
    parts: dict[int, list[Texts]] = {column: [] for column in (id_column, *textual)}
    values, rows = [], []
    with closing(batches(layout)) as remaining:
        for batch in remaining:
            rows.append(np.array(batch.numbers, dtype=np.int64))
            limits.check_size(document.name, sum(map(len, rows)), len(columns))
            frame = batch.parse({*columns.values(), *numeric}, style.decimal)
            if found := _text_columns(frame, numeric, style):
                return found
            for column, cells in parts.items():
                cells.append(texts(frame[column]))
            ids = parts[id_column][-1]
            values.append(
                sample_values(frame, columns, ids, style, lambda i: document.place(rows[-1][i]))
            )
    return Table(
        source=document.name,
        ids=np.concatenate(parts[id_column]),
        id_title=layout.titles[id_column],
        samples=list(columns),
        values=np.concatenate(values),
        rows=np.concatenate(rows),
        place=document.place,
        annotation=[(layout.titles[column], np.concatenate(parts[column])) for column in textual],
    )
