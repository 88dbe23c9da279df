"""The sample sheet: one row of text per sample."""

import re
from collections.abc import Container
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.layout import find_layout
from dcut.inputs.names import columns_named, listing
from dcut.inputs.rows import batches
from dcut.inputs.table import texts

FILE_COLUMN = "file"
ROW_NUMBER = re.compile(r"0|[1-9]\d*")
SAMPLE_TITLES = [
    re.compile(rf"#? ?{title}", re.IGNORECASE)
    for title in ("sample", "sample[ ._-]?id", "sample[ ._-]?name")
]


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """`columns` holds the cells under each of the `titles`; files are relative to `folder`."""

    name: str
    ids: list[str]
    titles: list[str]
    columns: list[list[str]]
    folder: Path
    notes: list[str] = field(default_factory=list)

    def column(self, title: str) -> dict[str, str]:
        """Each sample's cell in the column of this title."""
        found = columns_named(title, self.titles)
        if not found:
            known = listing(filter(None, self.titles), 20)
            raise InputError(f"{self.name} has no column {title!r}; its columns are {known}.")
        if len(found) > 1:
            raise InputError(f"{self.name} has more than one column {title!r}.")
        return dict(zip(self.ids, self.columns[found[0]], strict=True))

    def filled(self, title: str, samples: list[str]) -> list[str]:
        """The cells of these samples, none of which may be empty."""
        cells = self.column(title)
        if empty := [sample for sample in samples if not cells[sample]]:
            raise InputError(f"{self.name}: column {title!r} is empty for sample {listing(empty)}.")
        return [cells[sample] for sample in samples]


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The samples to read: all that are `needed`, and the `welcome` ones that have values.

    `listed` are all ids of the sheet; their columns are neither annotation nor unknown.
    """

    needed: list[str]
    welcome: list[str] = field(default_factory=list)
    listed: list[str]

    def among(self, available: Container[str]) -> list[str]:
        """The needed samples and the available welcome ones, in sorted order."""
        return sorted([*self.needed, *(each for each in self.welcome if each in available)])


def read_sheet(source: pd.DataFrame | Path | str, marker: str) -> Sheet:
    """Read a sheet. In a file, the header is the line that has the column `marker`."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    if not isinstance(source, Path | str):
        raise InputError(f"samples must be a DataFrame or a path, not {type(source).__name__}.")
    layout, notes = find_layout(source, lambda cells: _marks(cells, marker))
    name = layout.document.name
    columns: list[list[str]] = [[] for _ in layout.titles]
    places: list[str] = []
    with closing(batches(layout)) as rows:
        for batch in rows:
            limits.check_size(name, 0, len(places) + len(batch.numbers))
            places += map(layout.document.place, batch.numbers)
            for cells, (_, parsed) in zip(columns, batch.parse().items(), strict=True):
                cells += list(texts(parsed))
    ids = _ids(name, layout.titles, columns, places)
    folder = layout.document.path.parent
    return Sheet(
        name=name, ids=ids, titles=layout.titles, columns=columns, folder=folder, notes=notes
    )


def sample_files(samples: Path | str) -> list[Path]:
    """The files that a sheet names in its column `file`; none if it has no such column."""
    sheet = read_sheet(samples, FILE_COLUMN)
    if not columns_named(FILE_COLUMN, sheet.titles):
        return []
    return [sheet.folder / name for name in sheet.column(FILE_COLUMN).values() if name]


def _marks(cells: list[str], marker: str) -> int:
    named = any(title.fullmatch(cell) for title in SAMPLE_TITLES for cell in cells)
    return 2 * bool(columns_named(marker, cells)) + named


def _from_frame(frame: pd.DataFrame) -> Sheet:
    name = "The sample sheet"
    limits.check_size(name, 0, len(frame))
    titles = ["", *texts(frame.columns)]
    columns = [list(texts(frame.index)), *(list(texts(cells)) for _, cells in frame.items())]
    places = [f"{name}, row {row + 1}" for row in range(len(frame))]
    numbered = frame.index.name is None and frame.index.dtype.kind == "i"
    named = _named_ids(titles) if numbered else None
    ids = _checked_ids(name, columns[named or 0], places)
    return Sheet(name=name, ids=ids, titles=titles, columns=columns, folder=Path())


def _named_ids(titles: list[str]) -> int | None:
    found = (i for wanted in SAMPLE_TITLES for i, t in enumerate(titles) if wanted.fullmatch(t))
    return next(found, None)


def _ids(name: str, titles: list[str], columns: list[list[str]], places: list[str]) -> list[str]:
    """R's row names if there are any, else the column `sample`, else the first column.

    Row numbers are not names, even with the gaps and the order left by selecting and sorting rows.
    """
    first = next((i for i, cells in enumerate(columns) if any(cells)), 0)
    row_names = not titles[first] and not all(map(ROW_NUMBER.fullmatch, columns[first]))
    named = _named_ids(titles)
    return _checked_ids(name, columns[first if row_names or named is None else named], places)


def _checked_ids(name: str, ids: list[str], places: list[str]) -> list[str]:
    if not ids:
        raise InputError(f"{name} lists no samples.")
    seen = set()
    for sample, place in zip(ids, places, strict=True):
        if not sample:
            raise InputError(f"{place} has no sample id.")
        if sample in seen:
            raise InputError(f"{place}: duplicate sample id {sample!r}.")
        seen.add(sample)
    return ids
