"""The table: the values of features × samples."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from dcut.runtime.arrays import Bools, Floats, Ints

Texts = NDArray[np.object_]


@dataclass(frozen=True, kw_only=True)
class Table:
    """Features in input order × the samples that were asked for.

    Attributes
    ----------
    source
        What messages call the table.
    id_title
        The title of the column of `ids`.
    values
        NaN where a value is missing.
    annotation
        The title and the cells of each text column.
    controls
        The features that the option of that name lists; set once the rows are final.
    rows, unit
        Each feature's row in the source, and what such a row is called; no unit if there is none.
    """

    source: str
    ids: Texts
    id_title: str = ""
    samples: list[str]
    values: Floats
    rows: Ints
    unit: str
    annotation: list[tuple[str, Texts]] = field(default_factory=list)
    controls: Bools | None = None
    notes: list[str] = field(default_factory=list)

    def place(self, flagged: Bools) -> str:
        """The start of a message about the first of these features."""
        return f"{self.source}, {self.unit} {self.rows[flagged][0]}" if self.unit else self.source

    def take(self, keep: Bools) -> "Table":
        """The table with only these features."""
        return replace(
            self,
            ids=self.ids[keep],
            values=self.values[keep],
            rows=self.rows[keep],
            annotation=[(title, cells[keep]) for title, cells in self.annotation],
        )

    def noting(self, *notes: str) -> "Table":
        """The table with further notes."""
        return replace(self, notes=[*self.notes, *notes])
