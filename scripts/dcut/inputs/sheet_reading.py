"""A file, a DataFrame or an AnnData's `obs` becomes a sample sheet."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.h5ad import AnnData, is_anndata, opened
from dcut.inputs.layout import Layout, find_layout, headless_layout, split
from dcut.inputs.matrix import header_naming
from dcut.inputs.names import UNTITLED, as_text, columns_named
from dcut.inputs.rows import batches
from dcut.inputs.sample_ids import matching_column, named_ids, refuse_runs, sheet_by, usual_column
from dcut.inputs.sheet import FILE_COLUMN, Cells, Sheet
from dcut.inputs.subset import subset_sheet
from dcut.inputs.sums import summed_sheet
from dcut.inputs.table import texts
from dcut.options import Options

Source = pd.DataFrame | AnnData | Path | str

FEWEST_SAMPLES = 4

T = TypeVar("T")


def with_sheet(
    counts: Source | None, samples: Source, options: Options, use: Callable[[Sheet], T]
) -> T:
    """`use` the sheet, with one row for each sample that is left after `subset` and `sum_by`.

    If that is refused and the usual ids name no column of `counts`, the ids are those that do. So
    the table is not opened for a sheet that is fine as it is.
    """
    cells = _read(samples, options.condition, options)
    usual = usual_column(cells, options.sum_by)
    try:
        return use(_samples(sheet_by(cells, usual, options, files=counts is None), options))
    except InputError:
        header = [] if counts is samples else _header(counts, cells)
        if not header or (column := matching_column(cells, usual, header)) is None:
            raise
    note = f"The samples are named by column {cells.titles[column]!r}, which matches the table."
    sheet = sheet_by(replace(cells, notes=[*cells.notes, note]), column, options, files=False)
    sheet = _samples(sheet, options)
    if options.sum_by is None:
        refuse_runs(sheet, options)
    return use(sheet)


def _samples(sheet: Sheet, options: Options) -> Sheet:
    if options.subset:
        sheet = subset_sheet(sheet, options.subset)
    return sheet if options.sum_by is None else summed_sheet(sheet, options.sum_by, options)


def _header(counts: Source | None, cells: Cells) -> list[str]:
    """The titles of the table's columns; none if it cannot be read."""
    try:
        if is_anndata(counts):
            with opened(counts) as contents:
                return list(texts(contents.obs.index))
        return header_naming(counts, {x for column in cells.columns for x in texts(column)} - {""})
    except InputError:
        return []


def sample_files(samples: Path | str) -> list[Path]:
    """The files that a sheet names in its column `file`; none if it has no such column."""
    cells = _read(samples, FILE_COLUMN, None)
    found = columns_named(FILE_COLUMN, cells.titles)
    return [cells.folder / name for i in found for name in texts(cells.columns[i]) if name]


def _read(source: Source, marker: str, options: Options | None) -> Cells:
    """In a file, the header is the line that has the column `marker`."""
    summed = _summed(options)
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, "The sample sheet", marker, options)
    if is_anndata(source):
        with opened(source) as contents:
            cells = _from_frame(contents.obs, f"{contents.name} (obs)", marker, options)
        return replace(cells, index=0)
    if not isinstance(source, Path | str):
        raise InputError(
            f"samples must be a DataFrame, an AnnData or a path, not {type(source).__name__}."
        )
    layout, notes = find_layout(source, lambda cells: _marks(cells, marker))
    if not _is_header(layout, marker) and (headless := headless_layout(layout.document)):
        grid = _filled(_from_layout(headless, summed))
        other = _across(grid, marker, options) or (options and _without_header(grid, options))
        if other:
            return replace(other, notes=[*notes, *other.notes])
    return replace(_from_layout(layout, summed), notes=notes)


def _summed(options: Options | None) -> bool:
    """Whether the rows may be parts of samples, of which there can be many more."""
    return options is None or options.sum_by is not None


def _marks(cells: list[str], marker: str) -> int:
    return 2 * bool(columns_named(marker, cells)) + (named_ids(cells) is not None)


def _is_header(layout: Layout, marker: str) -> bool:
    """Whether the line has the marker, and is not its row in a sheet whose samples run across."""
    titles = list(filter(None, layout.titles))
    if columns_named(marker, titles) != [0] or len(titles) <= FEWEST_SAMPLES:
        return bool(columns_named(marker, titles))
    above = [line for number, line in layout.document.head if number < layout.header]
    widths = [sum(map(bool, split(line, layout.separator))) for line in above]
    under_ids = named_ids(titles) is None and max(widths, default=0) >= len(titles) - 1
    return not under_ids and len(set(titles)) > 0.75 * len(titles)


def _from_layout(layout: Layout, summed: bool) -> Cells:
    document, numbers, frames = layout.document, list[int](), []
    with closing(batches(layout)) as rows:
        for batch in rows:
            numbers += batch.numbers
            limits.check_rows(document.name, len(numbers), summed=summed)
            frames.append(batch.parse())
    if not frames:
        raise InputError(f"{document.name} lists no samples.")
    return Cells(
        name=document.name,
        titles=layout.titles,
        columns=[cells for _, cells in pd.concat(frames, ignore_index=True).items()],
        place=lambda row: document.place(numbers[row]),
        folder=document.path.parent,
        separator=layout.separator,
    )


def _from_frame(frame: pd.DataFrame, name: str, marker: str, options: Options | None) -> Cells:
    limits.check_rows(name, len(frame), summed=_summed(options))
    titles = [UNTITLED.sub("", title) for title in texts(frame.columns)]
    own = as_text(frame.index.name)
    titles.insert(0, "" if columns_named(own, titles) else own)
    columns = [frame.index.to_series(), *(cells for _, cells in frame.items())]
    numbered = frame.index.name is None and frame.index.dtype.kind == "i"
    # Untitled whole numbers are the ids only if no column can be.
    if numbered and len(titles) > 1 and (named_ids(titles) or _could_be_ids(columns[1])):
        titles, columns = titles[1:], columns[1:]
        index = None
    else:
        index = 0
    cells = Cells(
        name=name,
        titles=titles,
        columns=columns,
        place=lambda row: f"{name}, row {row + 1}",
        index=index,
    )
    if columns_named(marker, titles) or not columns_named(marker, list(texts(columns[0]))):
        return cells
    grid = [pd.Series([title, *column]) for title, column in zip(titles, columns, strict=True)]
    return _across(replace(cells, columns=grid), marker, options) or cells


def _could_be_ids(cells: pd.Series) -> bool:
    return cells.dtype.kind != "f" and cells.is_unique


def _filled(grid: Cells) -> Cells:
    """The cells as text, without empty columns, and without rows that hold only a title."""
    frame = pd.DataFrame({i: texts(cells) for i, cells in enumerate(grid.columns)})
    frame = frame[(frame != "").sum(axis=1) > 1]
    columns = [cells for _, cells in frame.items() if (cells != "").any()]
    return replace(grid, columns=columns, place=lambda row: grid.place(frame.index[row]))


def _across(grid: Cells, marker: str, options: Options | None) -> Cells | None:
    """The sheet, if its titles run down the first column and each further column is a sample."""
    if len(grid.columns) <= FEWEST_SAMPLES:
        return None
    first, *samples = [list(texts(cells)) for cells in grid.columns]
    rows = [pd.Series(row) for row in zip(*samples, strict=True)]
    # Under any title, the groups are a row if one row alone has the reference, and repeats it.
    repeats = [(row == str(options.reference)).sum() for row in rows] if options else []
    if not (columns_named(marker, first) or sum(repeats) == max(repeats, default=0) > 1):
        return None
    if not columns_named(marker, first) and any(
        title and title in set(row) for title, row in zip(first, rows, strict=True)
    ):
        raise InputError(
            f"{grid.name} has no header, and its samples run across; give it one row for each "
            f"sample, below a line with the titles 'sample' and {marker!r}."
        )
    limits.check_rows(grid.name, len(samples), summed=_summed(options))
    return replace(
        grid,
        titles=first,
        columns=rows,
        place=lambda row: f"{grid.name}, sample {row + 1} from the left",
        index=None,
    )


def _without_header(grid: Cells, options: Options) -> Cells | None:
    """The sheet, if its first row is a sample too: it has the reference, or a value that recurs."""
    top = [cells.iloc[0] for cells in grid.columns]
    recurs = (x and (cells == x).sum() > 1 for x, cells in zip(top, grid.columns, strict=True))
    if named_ids(top) is not None or not (str(options.reference) in top or any(recurs)):
        return None
    ids = [cells for cells in grid.columns if cells.is_unique]
    groups = [cells for cells in grid.columns if not cells.is_unique]
    if len(groups) > 1:
        groups = [cells for cells in groups if (cells == str(options.reference)).any()]
    if len(ids) != 1 or len(groups) != 1:
        raise InputError(
            f"{grid.name} has no header; add a first line that gives the columns their titles, "
            f"among them 'sample' and {options.condition!r}."
        )
    note = (
        f"{grid.name} has no header; the column that starts with {ids[0].iloc[0]!r} is read as "
        f"'sample', and the one that starts with {groups[0].iloc[0]!r} as {options.condition!r}."
    )
    return replace(grid, titles=["sample", options.condition], columns=ids + groups, notes=[note])
