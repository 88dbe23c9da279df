"""One table of features × samples: a file or a DataFrame."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.delimited import first_batch, read_columns
from dcut.inputs.id_columns import CHROMOSOME, may_name_features
from dcut.inputs.layout import find_layout
from dcut.inputs.names import (
    ID_TITLE,
    UNTITLED,
    are_row_numbers,
    as_text,
    listing,
    match_samples,
    suggestion,
)
from dcut.inputs.numerals import NumberStyle, looks_numeric
from dcut.inputs.sheet import Selection
from dcut.inputs.table import Table, sample_values, texts, to_numbers

ROWS_SHOWN = 100


def read_matrix(source: object, selection: Selection, counts: bool) -> Table:
    """The columns of the selected samples, and the text columns as annotation."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, "The table", selection)
    if not isinstance(source, Path | str):
        raise InputError(
            f"counts must be a DataFrame, an AnnData or a path, not {type(source).__name__}."
        )
    return _from_file(source, selection, counts)


def header_naming(source: object, names: Collection[str]) -> list[str]:
    """The titles of a table whose samples have some of these names."""
    if isinstance(source, pd.DataFrame):
        return list(texts(source.columns))
    if not isinstance(source, Path | str):
        return []
    return find_layout(source, lambda cells: len(match_samples(list(names), cells)))[0].titles


def _from_file(path: Path | str, selection: Selection, counts: bool) -> Table:
    layout, notes = find_layout(path, lambda cells: len(match_samples(selection.listed, cells)))
    name, titles = layout.document.name, layout.titles
    first_cells = [line.split(layout.separator)[0].strip(' "') for _, line in layout.document.head]
    columns, others = sample_columns(name, titles, first_cells, selection)
    batch = first_batch(layout)
    id_column, others = _id_column(name, titles, batch.top(ROWS_SHOWN).parse(), others)
    table, numeric = read_columns(batch, id_column, columns, others, counts)
    return table.noting(*notes, *_unused([titles[column] for column in numeric]))


def _from_frame(frame: pd.DataFrame, name: str, selection: Selection) -> Table:
    if frame.empty:
        raise InputError(f"{name} is empty.")
    limits.check_size(name, len(frame), len(selection.among(selection.welcome)))
    titles, ids = list(texts(frame.columns)), texts(frame.index)
    columns, others = sample_columns(name, titles, list(ids[:ROWS_SHOWN]), selection)
    style = NumberStyle()
    textual = [column for column in others if to_numbers(frame.iloc[:, column], style)[1].any()]
    unindexed = frame.index.name is None and frame.index.dtype.kind == "i"
    # Other whole numbers may be ids themselves, beside a column of symbols that repeat.
    rivals = textual if are_row_numbers(list(ids[:ROWS_SHOWN])) else [0]
    unique = (frame.iloc[:, column].is_unique for column in rivals)
    worded = 0 in textual and (UNTITLED.match(titles[0]) or any(unique))
    titled = ID_TITLE.fullmatch(titles[0]) or CHROMOSOME.fullmatch(titles[0])
    id_title = as_text(frame.index.name)
    if unindexed and 0 in others and (worded or titled):  # no index_col
        ids, id_title, others = texts(frame.iloc[:, 0]), titles[0], others[1:]
    textual += [column for column in others if may_name_features(titles[column], id_title)]

    def place(row: int) -> str:
        return f"{name}, row {row}"

    return Table(
        source=name,
        ids=ids,
        id_title=id_title,
        samples=list(columns),
        values=sample_values(frame, columns, ids, style, lambda row: place(row + 1)),
        rows=np.arange(1, len(frame) + 1, dtype=np.int64),
        place=place,
        annotation=[(titles[i], texts(frame.iloc[:, i])) for i in others if i in textual],
        notes=_unused([titles[column] for column in others if column not in textual]),
    )


def sample_columns(
    name: str, titles: list[str], first_cells: Sequence[str], selection: Selection
) -> tuple[dict[str, int], list[int]]:
    """The column of each sample of the contrast, and the columns that are no sample at all."""
    found = match_samples(selection.listed, titles)
    taken = {column for columns in found.values() for column in columns}
    others = [column for column in range(len(titles)) if column not in taken]
    if absent := [sample for sample in selection.needed if sample not in found]:
        if len(set(absent) & set(first_cells)) > 1:
            hint = "; its samples are rows, so transpose it"
        else:
            hint = suggestion(absent[0], [titles[column] for column in others])
            hint += "" if found else f"; its columns seem to be {listing(titles)}"
        plural = "s" if len(absent) > 1 else ""
        raise InputError(
            f"{name} has no column for the sample{plural} {listing(absent)} of the sample "
            f"sheet{hint}."
        )
    samples = selection.among(found)
    for sample in samples:
        if len(found[sample]) > 1:
            positions = " and ".join(str(column + 1) for column in found[sample][:2])
            raise InputError(f"{name} has duplicate columns ({positions}) for sample {sample!r}.")
    return {sample: found[sample][0] for sample in samples}, others


def _id_column(
    name: str, titles: list[str], top: pd.DataFrame, others: list[int]
) -> tuple[int, list[int]]:
    """The column of ids, and the columns that remain. As a rule it is the first."""
    used = [column for column in range(len(titles)) if titles[column] or any(texts(top[column]))]
    others = [column for column in others if column in used]
    if not others:
        raise InputError(f"{name} has no column of feature ids.")
    first = others[0]
    titled = [column for column in others if ID_TITLE.fullmatch(titles[column])]
    worded = [column for column in others if not all(map(looks_numeric, texts(top[column])))]
    if first == used[0]:
        numbering = not titles[first] and are_row_numbers(list(texts(top[first])))
        if numbering and first + 1 in titled + worded:
            return first + 1, others[2:]
        if first in titled + worded or not titles[first] or not titled:
            return first, others[1:]
    chosen = [*titled, *worded, first][0]
    return chosen, [column for column in others if column != chosen]


def _unused(titles: list[str]) -> list[str]:
    titles = sorted(filter(None, titles))
    if not titles:
        return []
    return [f"Numeric columns that the sample sheet does not name are not used: {listing(titles)}."]
