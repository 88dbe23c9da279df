"""What every reader returns, and how cells become its values."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dcut.arrays import Bools, Floats, Ints
from dcut.errors import InputError
from dcut.inputs.names import as_text, shortened
from dcut.inputs.numerals import NumberStyle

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
    rows, place
        Each feature's row in the source, and the words that lead a reader to such a row.
    """

    source: str
    ids: Texts
    id_title: str = ""
    samples: list[str]
    values: Floats
    rows: Ints
    place: Callable[[int], str]
    annotation: list[tuple[str, Texts]] = field(default_factory=list)
    controls: Bools | None = None
    notes: list[str] = field(default_factory=list)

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


def texts(cells: "pd.Series | pd.Index") -> Texts:
    """The cells as text, without surrounding spaces."""
    return np.array(list(map(as_text, cells.tolist())), dtype=object)


def to_numbers(cells: pd.Series, style: NumberStyle) -> tuple[Floats, Bools]:
    """A column's values, and where it holds text that is neither a number nor a missing value."""
    if cells.dtype.kind in "iuf":
        return cells.to_numpy(np.float64, na_value=np.nan), np.zeros(len(cells), dtype=bool)
    codes, distinct = pd.factorize(texts(cells))
    parsed = [style.parse(cell) for cell in distinct]
    wrong = np.array([value is None for value in parsed], dtype=bool)
    return np.array(parsed, dtype=np.float64)[codes], wrong[codes]


def sample_values(
    frame: pd.DataFrame,
    columns: dict[str, int],
    ids: Texts,
    style: NumberStyle,
    place: Callable[[int], str],
) -> Floats:
    """The samples' columns as numbers. `place` describes a position in the frame."""
    chosen = frame.iloc[:, list(columns.values())]
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in chosen.dtypes):
        return np.array(chosen, np.float64, order="F")
    values = np.empty((len(columns), len(frame)))
    for target, (sample, column) in zip(values, columns.items(), strict=True):
        target[:], wrong = to_numbers(frame.iloc[:, column], style)
        if wrong.any():
            row = int(np.argmax(wrong))
            raise InputError(
                f"{place(row)}: {shortened(as_text(frame.iloc[row, column]))!r} is not a number "
                f"(feature {ids[row]!r}, sample {sample!r})."
            )
    return values.T
