"""A grid becomes a table: which columns hold ids, samples and annotation, and their numbers."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.decoding.delimited import TOP_ROWS, Layout, batches, preview, table_layout
from dcut.inputs.grid import Grid, frame_grid, texts
from dcut.inputs.names import (
    CHROMOSOME,
    ID_TITLE,
    are_row_numbers,
    is_position,
    listing,
    match_samples,
    shortened,
    suggestion,
)
from dcut.inputs.numerals import NumberStyle, looks_numeric, number_style
from dcut.inputs.sheet import Selection
from dcut.inputs.table import Table
from dcut.runtime.arrays import Bools, Floats


def read_matrix(source: object, selection: Selection, counts: bool) -> Table:
    """The columns of the selected samples, and the text columns as annotation."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(frame_grid(source, "The table"), selection)
    if not isinstance(source, Path | str):
        raise InputError(
            f"counts must be a DataFrame, an AnnData or a path, not {type(source).__name__}."
        )
    layout = table_layout(source, selection.listed)
    name = layout.document.name
    first_cells = [line.split(layout.separator)[0].strip(' "') for _, line in layout.document.head]
    columns, others = sample_columns(name, layout.titles, first_cells, selection)
    if (seen := preview(layout)).cells.empty:
        advice = "; GEO keeps the counts of a sequencing series in its supplementary files"
        advice = advice if "ID_REF" in layout.titles else ""
        raise InputError(f"{name} is an empty table: it has no rows{advice}.")
    return read_columns(layout, seen, columns, *id_column(seen, others), counts)


def _from_frame(grid: Grid, selection: Selection) -> Table:
    if grid.cells.iloc[:, 1:].empty:
        raise InputError(f"{grid.name} is empty.")
    limits.check_size(grid.name, len(grid.cells), len(selection.among(selection.welcome)))
    titles = ["", *grid.titles[1:]]  # the index is no sample, whatever its name
    columns, others = sample_columns(grid.name, titles, grid.texts(0, TOP_ROWS), selection)
    ids, others = id_column(grid, others)
    style = NumberStyle()
    return _table(grid, columns, ids, others, _text_columns(grid, ids, others, style), style)


def sample_columns(
    name: str, titles: list[str], first_cells: Iterable[str], selection: Selection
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


def id_column(grid: Grid, others: list[int]) -> tuple[int, list[int]]:
    """Which of the `others` holds the ids, and those that remain. As a rule it is the first."""
    titles = grid.titles
    used = [i for i, title in enumerate(titles) if title or any(grid.texts(i, TOP_ROWS))]
    if not (others := sorted({*others} & {*used})):
        raise InputError(f"{grid.name} has no column of feature ids.")
    first = others[0]
    titled = [column for column in others if ID_TITLE.fullmatch(titles[column])]
    if first == used[0]:
        if not titles[first] and first + 1 in others and _only_numbers_rows(grid, first):
            return first + 1, others[2:]
        if grid.indexed or not titles[first] or not titled or _names_rows(grid, first):
            return first, others[1:]
    chosen = next(chain(titled, (i for i in others if _names_rows(grid, i))), first)
    return chosen, [column for column in others if column != chosen]


def _names_rows(grid: Grid, column: int) -> bool:
    """Whether a column is titled as ids, or holds words."""
    numbers = grid.cells[column].dtype.kind in "iuf"
    numbers = numbers or all(map(looks_numeric, grid.texts(column, TOP_ROWS)))
    return not numbers or ID_TITLE.fullmatch(grid.titles[column]) is not None


def _only_numbers_rows(grid: Grid, column: int) -> bool:
    """Whether a column counts the rows, and the next one names them.

    Selecting rows leaves gaps in a DataFrame's index. But such whole numbers may be ids themselves,
    beside a column of symbols that repeat.
    """
    title = grid.titles[column + 1]
    counting = are_row_numbers(list(grid.texts(column, TOP_ROWS)))
    if grid.cells[column].dtype.kind == "i":
        if ID_TITLE.fullmatch(title) or CHROMOSOME.fullmatch(title):
            return True
        rivals = range(1, len(grid.titles)) if counting else [1]
        counting = not title or any(
            _names_rows(grid, i) and grid.cells[i].is_unique for i in rivals
        )
    return counting and _names_rows(grid, column + 1)


def read_columns(
    layout: Layout, seen: Grid, columns: dict[str, int], ids: int, others: list[int], counts: bool
) -> Table:
    """The samples' columns of a file, and the `others` that hold text. `seen` is its preview."""
    cells = seen.cells[list(columns.values())].to_numpy().ravel()
    style = number_style(cells, seen.separator, counts, seen.name)
    textual: set[int] = set()
    later = _text_columns(seen, ids, others, style)
    parts: list[Table] = []
    while later or not parts:  # text further down, as among chromosomes: read its column as text
        textual, parts = textual | later, []
        numeric = [column for column in others if column not in textual]
        with closing(batches(layout, {*columns.values(), *numeric}, style.decimal)) as grids:
            for grid in grids:
                if later := _text_columns(grid, ids, numeric, style):
                    break
                parts.append(_table(grid, columns, ids, others, textual, style))
                limits.check_size(grid.name, sum(len(part.ids) for part in parts), len(columns))
    annotation = zip(*(part.annotation for part in parts), strict=True)
    return replace(
        parts[0],
        ids=np.concatenate([part.ids for part in parts]),
        values=np.concatenate([part.values for part in parts]),
        rows=np.concatenate([part.rows for part in parts]),
        annotation=[(x[0][0], np.concatenate([cells for _, cells in x])) for x in annotation],
    )


def _text_columns(grid: Grid, ids: int, others: list[int], style: NumberStyle) -> set[int]:
    """The columns that hold text, or numbers that may name the features."""
    return {
        column
        for column in others
        if ID_TITLE.fullmatch(grid.titles[column])
        or is_position(grid.titles[column], grid.titles[ids])
        or _numbers(grid.cells[column], style)[1].any()
    }


def _table(
    grid: Grid,
    columns: dict[str, int],
    ids: int,
    others: list[int],
    textual: set[int],
    style: NumberStyle,
) -> Table:
    unused = sorted(grid.titles[i] for i in others if grid.titles[i] and i not in textual)
    note = f"Numeric columns that the sample sheet does not name are not used: {listing(unused)}."
    return Table(
        source=grid.name,
        ids=grid.texts(ids),
        id_title=grid.titles[ids],
        samples=list(columns),
        values=_values(grid, columns, ids, style),
        rows=grid.cells.index.to_numpy(np.int64),
        unit=grid.unit,
        annotation=[(grid.titles[column], grid.texts(column)) for column in sorted(textual)],
        notes=[*grid.notes, note] if unused else grid.notes,
    )


def _values(grid: Grid, columns: dict[str, int], ids: int, style: NumberStyle) -> Floats:
    chosen = grid.cells[list(columns.values())]
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in chosen.dtypes):
        return np.array(chosen, np.float64, order="F")
    values = np.empty((len(columns), len(chosen)))
    for target, (sample, column) in zip(values, columns.items(), strict=True):
        target[:], wrong = _numbers(chosen[column], style)
        if wrong.any():
            row = int(np.argmax(wrong))
            raise InputError(
                f"{grid.place(row)}: {shortened(grid.texts(column)[row])!r} is not a number "
                f"(feature {grid.texts(ids)[row]!r}, sample {sample!r})."
            )
    return values.T


def _numbers(cells: pd.Series, style: NumberStyle) -> tuple[Floats, Bools]:
    """A column's values, and where it holds text that is neither a number nor a missing value."""
    if cells.dtype.kind in "iuf":
        return cells.to_numpy(np.float64, na_value=np.nan), np.zeros(len(cells), dtype=bool)
    codes, distinct = pd.factorize(texts(cells))
    parsed = [style.parse(cell) for cell in distinct]
    wrong = np.array([value is None for value in parsed], dtype=bool)
    return np.array(parsed, dtype=np.float64)[codes], wrong[codes]
