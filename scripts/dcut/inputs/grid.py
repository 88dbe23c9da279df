"""What the first step makes of a file or a DataFrame."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from dcut.inputs.table import Texts

UNTITLED = re.compile(r"^Unnamed: \d+$")  # what pandas calls a column without a title


@dataclass(frozen=True, kw_only=True)
class Grid:
    """Columns of cells under their `titles`, before any of them has a meaning.

    The index of `cells` leads a reader to each row, counted in `unit`. The first column of an
    `indexed` grid is a DataFrame's index. Files that the cells name are relative to `folder`.
    """

    name: str
    titles: list[str]
    cells: pd.DataFrame
    unit: str = "row"
    indexed: bool = False
    folder: Path = Path()
    separator: str = "\t"
    notes: list[str] = field(default_factory=list)

    def texts(self, column: int, rows: int | None = None) -> Texts:
        """A column, or its first rows. Made on demand, since a sheet of single cells is long."""
        return texts(self.cells.iloc[:rows, column])

    def place(self, row: int) -> str:
        """The start of a message about the row at this position."""
        return f"{self.name}, {self.unit} {self.cells.index[row]}"


def frame_grid(frame: pd.DataFrame, name: str) -> Grid:
    """The index and the columns of a DataFrame."""
    titles = [as_text(frame.index.name), *(UNTITLED.sub("", x) for x in texts(frame.columns))]
    cells = pd.concat([frame.index.to_series().to_frame(), frame], axis=1, ignore_index=True)
    cells.index = pd.RangeIndex(1, len(frame) + 1)
    return Grid(name=name, titles=titles, cells=cells, indexed=True)


def texts(cells: "pd.Series | pd.Index") -> Texts:
    """The cells as text, without surrounding spaces."""
    return np.array(list(map(as_text, cells.tolist())), dtype=object)


def as_text(value: object) -> str:
    """A cell of a DataFrame as it would stand in a file: 1.0 is '1', and a missing value ''."""
    if isinstance(value, str):
        return value.strip()
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return str(value)
