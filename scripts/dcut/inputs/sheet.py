"""The sample sheet, and the samples that are selected from it."""

import unicodedata
from collections.abc import Container
from dataclasses import dataclass, field, replace
from itertools import compress

from dcut.errors import InputError
from dcut.inputs.grid import Grid
from dcut.inputs.names import columns_named, listing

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
class Sheet(Grid):
    """A grid whose rows have ids, which name the table's columns.

    Each row is a sample, unless `sum_by` has made them `parts` of samples. `left_out` are the ids
    of the rows that `subset` or `min_cells` has removed.
    """

    row_ids: list[str]
    parts: dict[str, list[str]] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)

    @property
    def ids(self) -> list[str]:
        """The samples."""
        return list(self.parts) or self.row_ids

    def only(self, keep: list[bool], note: str) -> "Sheet":
        """The sheet with these rows, and a note on why."""
        dropped = compress(self.row_ids, (not kept for kept in keep))
        return replace(
            self,
            row_ids=list(compress(self.row_ids, keep)),
            cells=self.cells.loc[keep],
            left_out=[*self.left_out, *dropped],
            notes=[*self.notes, note],
        )

    def column(self, title: str) -> dict[str, str]:
        """Each sample's cell in the column of this title, on which all its parts must agree."""
        found = columns_named(title, self.titles)
        if not found:
            known = listing(filter(None, self.titles), 20)
            raise InputError(f"{self.name} has no column {title!r}; its columns are {known}.")
        if len(found) > 1:
            raise InputError(f"{self.name} has more than one column {title!r}.")
        cells = list(self.texts(found[0]))
        if title != FILE_COLUMN:  # a level is the same however its accents are stored
            cells = [unicodedata.normalize("NFC", cell) for cell in cells]
        cell_of = dict(zip(self.row_ids, cells, strict=True))
        for sample, parts in self.parts.items():
            if len(values := {cell_of[part] for part in parts}) > 1:
                raise InputError(
                    f"{self.name}: the rows that sum_by joins into {sample!r} differ in column "
                    f"{title!r} ({listing(sorted(values), 3)}), and one sample has only one value."
                )
        return {sample: cell_of[parts[0]] for sample, parts in self.parts.items()} or cell_of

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

    def rows_of(self, selection: Selection) -> Selection:
        """The same selection, by the ids of the rows."""
        needed, welcome = (
            [part for sample in samples for part in self.parts.get(sample, [sample])]
            for samples in (selection.needed, selection.welcome)
        )
        listed = sorted([*self.row_ids, *self.left_out])
        return Selection(needed=needed, welcome=welcome, listed=listed)

    def complete_parts(self, selection: Selection, read: Container[str]) -> dict[str, list[str]]:
        """The rows of each selected sample of which all have been read."""
        parts = {x: self.parts.get(x, [x]) for x in selection.among(set(selection.welcome))}
        return {sample: rows for sample, rows in parts.items() if all(x in read for x in rows)}
