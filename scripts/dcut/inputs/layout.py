"""Where the header of a document is, and what separates its cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from dcut.errors import InputError
from dcut.inputs.documents import Document, documents
from dcut.inputs.names import ID_TITLE, are_row_numbers
from dcut.inputs.numerals import looks_numeric

ROWS_COMPARED = 20
FEWEST_SAMPLES = 4
QUOTED = re.compile(r"#? ?'(.*)'")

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
    """Whether the line starts like a comment, or like the metadata of a GEO series matrix."""
    return line.lstrip('\t;, "').startswith(("#", "!"))


def find_layout(path: Path | str, marks: Marks) -> tuple[Layout, list[str]]:
    """The header is the line with the most marks, under any separator and in any sheet.

    If no line has one, the likeliest header is returned for the caller's message. Also returns
    a note if the choice of sheet was not the only one.
    """
    best = [
        max(candidates, key=lambda candidate: candidate[0])
        for document in documents(path)
        if (candidates := list(_candidates(document, marks)))
    ]
    if not best:
        raise InputError(f"{path} is empty.")
    rank, layout = max(best, key=lambda candidate: candidate[0])
    rivals = sum(other[:2] == rank[:2] for other, _ in best)
    notes = [f"Several sheets would fit; {layout.document.name} was read."] if rivals > 1 else []
    return _with_id_title(layout, marks), [*notes, *layout.document.notes]


def headless_layout(document: Document) -> Layout | None:
    """Every line as a row, split by the first separator that most lines have, if there is one."""
    lines = [line for _, line in document.head if not is_comment(line)]
    for separator in document.separators:
        widths = [len(trimmed(split(line, separator))) for line in lines]
        if 2 * sum(width > 1 for width in widths) > len(widths):
            return Layout(document, separator, 0, [""] * max(widths))
    return None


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
    return Layout(layout.document, layout.separator, layout.header, titles)
