"""Lines become a grid: where the header is, what separates the cells, and which lines are rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise, tee
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs.decoding.files import Document, documents
from dcut.inputs.grid import Grid
from dcut.inputs.names import ID_TITLE, are_row_numbers, columns_named, match_samples, named_ids
from dcut.inputs.numerals import MISSING, looks_numeric

ROWS_COMPARED = 20
TOP_ROWS = 100
PREVIEW_CELLS = 30_000
FEWEST_SAMPLES = 4
QUOTED = re.compile(r"#? ?'(.*)'")
BATCH_CELLS = 2_000_000

PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
EXACT_FLOATS: dict[str, Any] = {"float_precision": "round_trip"} if PANDAS < (3, 1) else {}
"""Older pandas gets the last digit wrong by default. From 3.1 it is exact, and warns if asked."""

Marks = Callable[[list[str]], int]
"""Counts the cells of a line that show it to be the header."""


@dataclass(frozen=True)
class Layout:
    """`titles` has one entry per column; the rows start after line `header`, counted from 1."""

    document: Document
    separator: str
    header: int
    titles: list[str]


def split(line: str, separator: str) -> list[str]:
    """The cells of one line, without quotes and surrounding spaces."""
    line = line.strip() if separator == " " else line.rstrip("\n")
    if '"' not in line and separator != " ":
        return [cell.strip() for cell in line.split(separator)]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell beyond the module's size limit: no header is like that
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def trimmed(cells: list[str]) -> list[str]:
    """The cells up to the last one that holds anything."""
    return cells[: max((i + 1 for i, cell in enumerate(cells) if cell), default=0)]


def is_comment(line: str) -> bool:
    """Whether the line starts like a comment, GEO's metadata or a code fence of Markdown."""
    return line.lstrip('\t;, "').startswith(("#", "!", "```"))


def table_layout(path: Path | str, samples: Sequence[str]) -> Layout:
    """A table's header is the line that names the most samples."""
    return best_layout(path, lambda cells: len(match_samples(samples, cells)))


def sheet_layout(path: Path | str, title: str) -> Layout:
    """A sheet's header is the line with this title, and if possible with one for the ids."""
    return best_layout(
        path, lambda cells: 2 * bool(columns_named(title, cells)) + (named_ids(cells) is not None)
    )


def headless_layout(document: Document) -> Layout | None:
    """Every line as a row, split by the first separator that most lines have, if there is one."""
    lines = [line for _, line in document.head if not is_comment(line)]
    for separator in document.separators:
        widths = [len(trimmed(split(line, separator))) for line in lines]
        if 2 * sum(width > 1 for width in widths) > len(widths):
            return Layout(document, separator, 0, [""] * max(widths))
    return None


def best_layout(path: Path | str, marks: Marks) -> Layout:
    """The header is the line with the most marks, under any separator and in any worksheet.

    If no line has one, the likeliest header is returned for the caller's message.
    """
    best = [
        max(candidates, key=lambda candidate: candidate[0])
        for document in documents(path)
        if (candidates := list(_candidates(document, marks)))
    ]
    if not best:
        raise InputError(f"{path} is empty.")
    rank, layout = max(best, key=lambda candidate: candidate[0])
    if sum(other[:2] == rank[:2] for other, _ in best) > 1:
        note = f"Several sheets would fit; {layout.document.name} was read."
        layout = replace(layout, document=replace(layout.document, notes=[note]))
    return _with_id_title(layout, marks)


def _candidates(document: Document, marks: Marks) -> Iterator[tuple[tuple[int, ...], Layout]]:
    head = document.head
    for index, (number, line) in enumerate(head[: _preamble_length(head, document.separators)]):
        if line.lstrip('"').startswith("!"):  # GEO lists the sample ids here too
            continue
        below = [text for _, text in head[index + 1 :][:ROWS_COMPARED] if not text.startswith("!")]
        divided = False
        for separator in document.separators:
            if separator == " " and (divided or "\t" in "".join(below[:1]).strip()):
                continue  # such spaces lie within cells, as in 'LFQ intensity A1'
            if separator not in line + "".join(below[:1]) and separator != document.separators[0]:
                continue
            titles = _unquoted(split(line, separator))
            width = len(trimmed(titles))
            next_width = len(split(below[0], separator)) if below else width
            fits = next_width > max(1, width / 2) and (width > 1 or next_width == 2)
            divided |= width > 1 and next_width - len(titles) in (0, 1)
            count = marks(titles)
            tabular = fits and not is_comment(line)
            # Without marks, a title in words must not pass for a space-separated header.
            rank = (count > 0 and fits, count, tabular, tabular and separator != " ")
            yield rank, Layout(document, separator, number, titles)


def _unquoted(titles: list[str]) -> list[str]:
    """deepTools writes #'chr', 'start', 'end' and the samples in single quotes."""
    found = [QUOTED.fullmatch(title) for title in trimmed(titles)]
    if len(found) < 2 or not all(found):
        return titles
    return [*(match[1] for match in found if match), *titles[len(found) :]]


def _preamble_length(head: list[tuple[int, str]], separators: Iterable[str]) -> int:
    """Lines up to the first of two rows of numbers: samples may be called 1, 2, 3 and 4."""

    def numeric(line: str) -> bool:
        found = (sum(map(looks_numeric, split(line, s))) for s in separators if s in line)
        return not is_comment(line) and next(found, 0) >= FEWEST_SAMPLES

    pairs = enumerate(pairwise(numeric(line) for _, line in head), start=1)
    return next((length for length, pair in pairs if all(pair)), len(head))


def _with_id_title(layout: Layout, marks: Marks) -> Layout:
    """Give the first column a title where R's write.table has left it out."""
    lines = [line for number, line in layout.document.head if number > layout.header]
    rows = [trimmed(split(line, layout.separator)) for line in lines[:ROWS_COMPARED]]
    titles = trimmed(layout.titles) or [""]
    lengths = Counter(len(row) for row in rows)
    padded = len(titles) < len(layout.titles)
    if not titles[0] or ID_TITLE.fullmatch(titles[0]):
        # The ids have a title, so a further cell is an untitled last column, unless the rows
        # start with R's row names and go on with the ids.
        firsts, seconds = ([row[i] for row in rows if len(row) > 1] for i in (0, 1))
        shifted = not padded and (are_row_numbers(firsts) or not any(map(looks_numeric, seconds)))
        titles = layout.titles
    else:
        shifted = not padded or marks(titles[:1]) > 0
    if shifted and lengths[len(titles) + 1] > lengths[len(titles)]:
        titles = ["", *titles]
    return replace(layout, titles=titles)


def read_grid(layout: Layout, most: int) -> Grid:
    """The rows as text. Reading stops at the first row beyond the `most` that are accepted."""
    with layout.document.open() as lines:
        return _grid(layout, list(islice(_rows(layout, lines), most + 1)))


def preview(layout: Layout) -> Grid:
    """The `TOP_ROWS` as text, and evenly spaced ones from the rest of the first batch."""
    with layout.document.open() as lines:
        rows = _batch(layout, _rows(layout, lines))
    step = 1 + len(rows) // max(ROWS_COMPARED, PREVIEW_CELLS // len(layout.titles))
    return _grid(layout, rows[:TOP_ROWS] + rows[TOP_ROWS::step])


def batches(layout: Layout, numeric: Collection[int], decimal: str) -> Generator[Grid, None, None]:
    """All rows, some at a time. The `numeric` columns hold numbers if pandas can read them so."""
    with layout.document.open() as lines:
        rows = _rows(layout, lines)
        while batch := _batch(layout, rows):
            yield _grid(layout, batch, numeric, decimal)


def _batch(layout: Layout, rows: Iterator[tuple[int, str]]) -> list[tuple[int, str]]:
    return list(islice(rows, max(1, BATCH_CELLS // len(layout.titles))))


def _grid(
    layout: Layout, rows: list[tuple[int, str]], numeric: Collection[int] = (), decimal: str = "."
) -> Grid:
    document, columns = layout.document, range(len(layout.titles))
    gaps: dict[Any, list[str]] = {column: list(MISSING) for column in numeric}
    try:
        cells = pd.read_csv(
            io.BytesIO("".join([line for _, line in rows]).encode()),
            sep=layout.separator,
            names=list(columns),
            dtype={column: object for column in columns if column not in numeric},
            na_values=gaps,
            keep_default_na=False,
            skipinitialspace=True,
            decimal=decimal,
            low_memory=False,
            **EXACT_FLOATS,
        )
        cells.index = np.array([number for number, _ in rows])  # fails if a quote has joined rows
    except ValueError as error:
        if "out of memory" in str(error):  # pandas has one exception for both
            raise MemoryError(str(error)) from error
        raise InputError(
            f"{document.name} has a misplaced quotation mark between lines {rows[0][0]} and "
            f"{rows[-1][0]}."
        ) from error
    return Grid(
        name=document.name,
        titles=layout.titles,
        cells=cells,
        unit=document.unit,
        folder=document.path.parent,
        separator=layout.separator,
        notes=document.notes,
    )


def _rows(layout: Layout, text: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Lines with one cell per column, and their numbers; no empty rows and no comments."""
    separator, gaps = layout.separator, len(layout.titles) - 1
    padding = separator + ' "\u00a0'
    lines = islice(enumerate(text, start=1), layout.header, None)
    for number, line in lines:
        if (
            line.count(separator) == gaps
            and line.lstrip(padding)[:1] not in "#!\n"
            and ('"' not in line or line.count('"') % 2 == 0)
        ):
            yield number, line
        elif cells := _irregular_row(layout, number, line, lines):
            mended = io.StringIO()
            csv.writer(mended, delimiter=separator, quoting=csv.QUOTE_ALL).writerow(cells)
            yield number, mended.getvalue()


def _irregular_row(
    layout: Layout, number: int, line: str, following: Iterator[tuple[int, str]]
) -> list[str]:
    """One cell per column, or none for a line that is not a row."""
    width, place = len(layout.titles), f"{layout.document.name}, {layout.document.unit} {number}"
    cells = split(line, layout.separator)
    filled = [cell for cell in cells if cell]
    if not filled:
        return []
    if filled[0].startswith("# ") or (is_comment(filled[0]) and len(filled) < max(2, width / 2)):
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
