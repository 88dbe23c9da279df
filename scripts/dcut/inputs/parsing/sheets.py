"""A grid becomes a sample sheet: which way it runs, and which column names the samples."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.decoding.delimited import (
    FEWEST_SAMPLES,
    Layout,
    headless_layout,
    read_grid,
    sheet_layout,
    split,
)
from dcut.inputs.decoding.h5ad import is_anndata, opened
from dcut.inputs.grid import Grid, as_text, frame_grid
from dcut.inputs.names import columns_named, listing, match_samples, named_ids
from dcut.inputs.paths import is_h5ad
from dcut.inputs.sheet import FILE_COLUMN, Sheet
from dcut.options import Options

FEWEST_TESTED = 3  # samples
ROW_NUMBER = re.compile(r"0|[1-9]\d*")


def sheet_grid(source: object, marker: str, options: Options | None) -> Grid:
    """One row for each sample or part of one, under titles that should include `marker`."""
    summed = options is None or options.sum_by is not None
    most = limits.MAX_CELLS if summed else limits.MAX_SAMPLES
    if isinstance(source, Path | str) and not is_h5ad(source):
        grid = _from_file(source, marker, options, most)
    elif isinstance(source, pd.DataFrame):
        grid = _from_frame(frame_grid(source, "The sample sheet"), marker, options)
    elif is_anndata(source):
        with opened(source) as contents:
            grid = _from_frame(frame_grid(contents.obs, f"{contents.name} (obs)"), marker, options)
    else:
        raise InputError(
            f"samples must be a DataFrame, an AnnData or a path, not {type(source).__name__}."
        )
    if len(grid.cells) > most:
        advice = "if they are single cells, set sum_by to the column of their donors"
        what = "rows" if summed else f"samples; {advice}"
        raise InputError(f"{grid.name} has more than the limit of {most:,} {what}.")
    if not len(grid.cells):
        raise InputError(f"{grid.name} lists no samples.")
    return grid


def sample_files(samples: Path | str) -> list[Path]:
    """The files that a sheet names in its column `file`; none if it has no such column."""
    grid = sheet_grid(samples, FILE_COLUMN, None)
    found = columns_named(FILE_COLUMN, grid.titles)
    return [grid.folder / name for column in found for name in grid.texts(column) if name]


def _from_file(path: Path | str, marker: str, options: Options | None, most: int) -> Grid:
    layout = sheet_layout(path, marker)
    if not _is_header(layout, marker) and (headless := headless_layout(layout.document)):
        grid = read_grid(headless, most)
        if len(grid.cells) > most:
            return grid
        cells = grid.cells.map(as_text)
        cells = cells[(cells != "").sum(axis=1) > 1]  # a cell by itself is a title
        grid = replace(grid, cells=cells.loc[:, (cells != "").any()])
        if other := _across(grid, marker, options) or (options and _without_header(grid, options)):
            return other
    return read_grid(layout, most)


def _is_header(layout: Layout, marker: str) -> bool:
    """Whether the line has the marker, and is not its row in a sheet whose samples run across."""
    titles = list(filter(None, layout.titles))
    if columns_named(marker, titles) != [0] or len(titles) <= FEWEST_SAMPLES:
        return bool(columns_named(marker, titles))
    above = [line for number, line in layout.document.head if number < layout.header]
    widths = [sum(map(bool, split(line, layout.separator))) for line in above]
    under_ids = named_ids(titles) is None and max(widths, default=0) >= len(titles) - 1
    return not under_ids and len(set(titles)) > 0.75 * len(titles)


def _from_frame(grid: Grid, marker: str, options: Options | None) -> Grid:
    (own, *titles), rest = grid.titles, grid.cells.iloc[:, 1:]
    # Untitled whole numbers are the ids only if no column can be.
    numbered = not own and titles and grid.cells[0].dtype.kind == "i"
    if numbered and (named_ids(titles) is not None or _could_be_ids(rest[1])):
        grid = replace(grid, titles=titles, cells=rest, indexed=False)
    elif columns_named(own, titles):
        grid = replace(grid, titles=["", *titles])
    if columns_named(marker, grid.titles) or not columns_named(marker, list(grid.texts(0))):
        return grid
    cells = pd.DataFrame([grid.titles, *grid.cells.to_numpy(object)]).map(as_text)
    return _across(replace(grid, cells=cells), marker, options) or grid


def _could_be_ids(cells: pd.Series) -> bool:
    return cells.dtype.kind != "f" and cells.is_unique


def _across(grid: Grid, marker: str, options: Options | None) -> Grid | None:
    """The sheet, if its titles run down the first column and each further column is a sample."""
    if grid.cells.shape[1] <= FEWEST_SAMPLES:
        return None
    titles, cells = list(grid.texts(0)), grid.cells.iloc[:, 1:].T
    if not columns_named(marker, titles):
        # Under any title, the groups are a row if one row alone has the reference, and repeats it.
        repeats = list((cells == str(options.reference)).sum()) if options else []
        if not sum(repeats) == max(repeats, default=0) > 1:
            return None
        if ((cells == titles) & (cells != "")).any(axis=None):
            raise InputError(
                f"{grid.name} has no header, and its samples run across; give it one row for each "
                f"sample, below a line with the titles 'sample' and {marker!r}."
            )
    cells.index = pd.RangeIndex(1, len(cells) + 1)
    return replace(grid, titles=titles, cells=cells, unit="sample", indexed=False)


def _without_header(grid: Grid, options: Options) -> Grid | None:
    """The sheet, if its first row is a sample too: it has the reference, or a value that recurs."""
    if (cells := grid.cells).empty:
        return None
    top, reference = cells.iloc[0], str(options.reference)
    recurs = ((cells == top).sum() > 1) & (top != "")
    if named_ids(list(top)) is not None or not (reference in list(top) or recurs.any()):
        return None
    ids = [column for column in cells.columns if cells[column].is_unique]
    groups = [column for column in cells.columns if column not in ids]
    if len(groups) > 1:
        groups = [column for column in groups if (cells[column] == reference).any()]
    if len(ids) != 1 or len(groups) != 1:
        raise InputError(
            f"{grid.name} has no header; add a first line that gives the columns their titles, "
            f"among them 'sample' and {options.condition!r}."
        )
    note = (
        f"{grid.name} has no header; the column that starts with {top[ids[0]]!r} is read as "
        f"'sample', and the one that starts with {top[groups[0]]!r} as {options.condition!r}."
    )
    titles = ["sample", options.condition]
    return replace(grid, titles=titles, cells=cells[ids + groups], notes=[*grid.notes, note])


def usual_column(grid: Grid, sum_by: str | None) -> int:
    """R's row names if there are any, else the column `sample`, else the first column.

    Row numbers are not names, even with the gaps and the order left by selecting and sorting rows.
    Where lanes repeat their sample's id, the first column that tells them apart takes its place.
    """
    if grid.indexed:
        return 0
    titles = grid.titles
    first = next((i for i in range(len(titles)) if any(grid.texts(i))), 0)
    numbering = not titles[first] and all(map(ROW_NUMBER.fullmatch, grid.texts(first)))
    named = named_ids(titles)
    chosen = first if (not titles[first] and not numbering) or named is None else named
    if sum_by is None or chosen not in columns_named(sum_by, titles):
        return chosen
    others = [*columns_named(FILE_COLUMN, titles), *range(first + numbering, len(titles))]
    return next((i for i in (chosen, *others) if grid.cells.iloc[:, i].is_unique), chosen)


def matching_column(grid: Grid, usual: int, header: list[str]) -> int | None:
    """The column that names the most titles of a table's header, if the `usual` one names none."""
    if match_samples(sorted(set(grid.texts(usual)) - {""}), header):
        return None
    places = []
    for names in map(grid.texts, range(len(grid.titles))):
        found = match_samples(sorted(set(names) - {""}), header)
        places.append([found[name][0] if name in found else None for name in names])
    sizes = [len(set(each) - {None}) for each in places]
    if max(sizes) < FEWEST_TESTED:
        return None
    best, *rivals = (i for i, size in enumerate(sizes) if size == max(sizes))
    if others := [grid.titles[i] for i in rivals if places[i] != places[best]]:
        raise InputError(
            f"{grid.name}: the columns {listing([grid.titles[best], *others])} all name columns "
            "of the table, but differently; give the right one the title 'sample'."
        )
    return best


def sheet_by(grid: Grid, column: int) -> Sheet:
    """The sheet whose ids are in this column."""
    ids = list(grid.texts(column))
    if not all(ids):
        raise InputError(f"{grid.place(ids.index(''))} has no sample id.")
    return Sheet(**vars(grid), row_ids=ids)
