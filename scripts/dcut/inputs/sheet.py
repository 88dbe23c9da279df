"""The sample sheet: one row of text per sample."""

import unicodedata
from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path

import pandas as pd

from dcut.arrays import Bools
from dcut.errors import InputError
from dcut.inputs.names import columns_named, listing
from dcut.inputs.table import texts

FILE_COLUMN = "file"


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


@dataclass(frozen=True, kw_only=True)
class Cells:
    """A sheet whose ids are not chosen yet, unless by an `index`. `place` describes a row."""

    name: str
    titles: list[str]
    columns: list[pd.Series]
    place: Callable[[int], str]
    folder: Path = Path()
    separator: str = "\t"
    index: int | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """`columns` holds the cells under each of the `titles`; files are relative to `folder`.

    Cells become text only when their column is asked for, since a sheet of single cells is long.
    `left_out` are the ids of the rows that `take` has removed.
    """

    name: str
    ids: list[str]
    titles: list[str]
    columns: list[pd.Series]
    folder: Path
    separator: str
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def column(self, title: str) -> dict[str, str]:
        """Each sample's cell in the column of this title."""
        found = columns_named(title, self.titles)
        if not found:
            known = listing(filter(None, self.titles), 20)
            raise InputError(f"{self.name} has no column {title!r}; its columns are {known}.")
        if len(found) > 1:
            raise InputError(f"{self.name} has more than one column {title!r}.")
        cells = list(texts(self.columns[found[0]]))
        if title != FILE_COLUMN:  # a level is the same however its accents are stored
            cells = [unicodedata.normalize("NFC", cell) for cell in cells]
        return dict(zip(self.ids, cells, strict=True))

    def titles_in(self, given: str | list[str] | None) -> list[str]:
        """The columns that an option names. Commas divide a text, unless a title has them."""
        titles: list[str] = []
        for text in [given] if isinstance(given, str) else given or []:
            parts = [part.strip() for part in text.split(",") if part.strip()]
            titles += [text] if columns_named(text, self.titles) or not parts else parts
        return list(dict.fromkeys(titles))

    def filled(self, title: str, samples: list[str]) -> list[str]:
        """The cells of these samples, none of which may be empty."""
        cells = self.column(title)
        if empty := [sample for sample in samples if not cells[sample]]:
            raise InputError(f"{self.name}: column {title!r} is empty for sample {listing(empty)}.")
        return [cells[sample] for sample in samples]

    def take(self, keep: Bools) -> "Sheet":
        """The sheet with only these rows."""
        return replace(
            self,
            ids=list(compress(self.ids, keep)),
            columns=[cells[keep] for cells in self.columns],
            left_out=[*self.left_out, *compress(self.ids, ~keep)],
        )

    def unsummed(self) -> "Sheet":
        """The sheet as it was read, whose ids are those of the table's columns."""
        return self

    def parts(self, sample: str) -> list[str]:
        """The ids in the `unsummed` sheet that make up a sample."""
        return [sample]

    def unsummed_selection(self, selection: Selection) -> Selection:
        """The same selection, by the ids of the `unsummed` sheet."""
        return Selection(
            needed=[part for sample in selection.needed for part in self.parts(sample)],
            welcome=[part for sample in selection.welcome for part in self.parts(sample)],
            listed=sorted([*self.unsummed().ids, *self.unsummed().left_out]),
        )

    def complete_parts(self, selection: Selection, read: Container[str]) -> dict[str, list[str]]:
        """The parts of each selected sample of which all have been read."""
        whole = {each for each in selection.welcome if all(p in read for p in self.parts(each))}
        return {sample: self.parts(sample) for sample in selection.among(whole)}
