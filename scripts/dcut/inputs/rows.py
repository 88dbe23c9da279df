"""The rows below a header, parsed by pandas in batches."""

import csv
import io
from collections.abc import Collection, Generator, Iterator
from dataclasses import dataclass
from itertools import chain, islice, tee
from typing import Any

import pandas as pd

from dcut.errors import InputError
from dcut.inputs.layout import Layout, split, trimmed
from dcut.inputs.numerals import MISSING

BATCH_CELLS = 2_000_000

PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
EXACT_FLOATS: dict[str, Any] = {"float_precision": "round_trip"} if PANDAS < (3, 1) else {}
"""Older pandas gets the last digit wrong by default. From 3.1 it is exact, and warns if asked."""


@dataclass(frozen=True)
class Batch:
    """Rows with one cell per column, each with the number of its line."""

    layout: Layout
    numbers: tuple[int, ...]
    lines: tuple[str, ...]

    def parse(self, numeric: Collection[int] = (), decimal: str = ".") -> pd.DataFrame:
        """Columns numbered from 0. Those in `numeric` hold numbers if pandas can read them so."""
        columns = range(len(self.layout.titles))
        gaps: dict[Any, list[str]] = {column: list(MISSING) for column in numeric}
        try:
            frame: pd.DataFrame = pd.read_csv(
                io.BytesIO("".join(self.lines).encode()),
                sep=self.layout.separator,
                header=None,
                names=list(columns),
                dtype={column: object for column in columns if column not in numeric},
                na_values=gaps,
                keep_default_na=False,
                skipinitialspace=True,
                decimal=decimal,
                low_memory=False,
                **EXACT_FLOATS,
            )
        except pd.errors.ParserError as error:
            if "out of memory" in str(error):  # pandas has one exception for both
                raise MemoryError(str(error)) from error
            raise self._bad_quotes() from error
        if len(frame) != len(self.lines):
            raise self._bad_quotes()
        return frame

    def top(self, most: int) -> "Batch":
        """At most this many rows from the start."""
        return Batch(self.layout, self.numbers[:most], self.lines[:most])

    def spread(self, most: int) -> "Batch":
        """At most this many rows, evenly spaced."""
        step = -(-len(self.lines) // most)
        return Batch(self.layout, self.numbers[::step], self.lines[::step])

    def _bad_quotes(self) -> InputError:
        return InputError(
            f"{self.layout.document.name} has a misplaced quotation mark between lines "
            f"{self.numbers[0]} and {self.numbers[-1]}."
        )


def batches(layout: Layout) -> Generator[Batch, None, None]:
    """The rows of a document, without empty rows and comments."""
    rows = _rows(layout)
    while batch := list(islice(rows, max(1, BATCH_CELLS // len(layout.titles)))):
        yield Batch(layout, tuple([row[0] for row in batch]), tuple([row[1] for row in batch]))


def _rows(layout: Layout) -> Iterator[tuple[int, str]]:
    separator, gaps = layout.separator, len(layout.titles) - 1
    padding = separator + ' "\u00a0'
    with layout.document.open() as text_lines:
        lines = islice(enumerate(text_lines, start=1), layout.header, None)
        for number, line in lines:
            if (
                line.count(separator) == gaps
                and line.lstrip(padding)[:1] not in "#!\n"
                and ('"' not in line or line.count('"') % 2 == 0)
            ):
                yield number, line
            elif cells := _irregular_row(layout, number, line, lines):
                text = io.StringIO()
                csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL).writerow(cells)
                yield number, text.getvalue()


def _irregular_row(
    layout: Layout, number: int, line: str, following: Iterator[tuple[int, str]]
) -> list[str]:
    """One cell per column, or none for a line that is not a row."""
    width, place = len(layout.titles), layout.document.place(number)
    cells = split(line, layout.separator)
    filled = [cell for cell in cells if cell]
    if not filled:
        return []
    if filled[0].startswith("# ") or (filled[0][0] in "#!" and len(filled) < max(2, width / 2)):
        return []
    if line.count('"') % 2:  # a quoted cell may go on in the next line
        text, taken = tee(chain([line], (more for _, more in following)))
        reader = csv.reader(text, delimiter=layout.separator, skipinitialspace=True, strict=True)
        try:
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error as error:
            raise InputError(f"{place} opens a quotation mark that is not closed.") from error
        parts = list(islice(taken, reader.line_num))
        if sum(part.count(layout.separator) >= width - 1 for part in parts) > 1:
            raise InputError(
                f"{place} opens a quotation mark that closes on line {number + len(parts) - 1}, "
                "which would make one cell of several rows; remove the two marks."
            )
    cells = trimmed(cells)
    if len(cells) > width:
        raise InputError(f"{place} has {len(cells)} cells, but the table has {width} columns.")
    return cells + [""] * (width - len(cells))
