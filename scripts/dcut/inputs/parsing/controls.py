"""The file of features that are known not to change."""

import re
from collections.abc import Iterator
from itertools import compress, islice, zip_longest
from unicodedata import normalize

import numpy as np

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.decoding.delimited import headless_layout, is_comment, split
from dcut.inputs.decoding.files import Document, documents
from dcut.inputs.matching import VERSION
from dcut.inputs.names import are_row_numbers, listing
from dcut.inputs.table import Table
from dcut.runtime.arrays import Bools

CONTROL = re.compile(
    r"(is[ ._]?)?(neg\w*[ ._])?(control|ctrl|spike.?in|housekeep(er|ing))s?( genes?)?\??"
)
YES = {"true", "t", "yes", "y", "1", "1.0", "wahr", "ja"}
NO = {"false", "f", "no", "n", "0", "0.0", "falsch", "nein", "na", ""}
SIGNS = {"+": True, "x": True, "-": False}  # under any other title, they may be strands


def read_controls(path: str, table: Table) -> tuple[Bools, list[str]]:
    """Which of the table's features the file lists, and notes.

    The ids are the column that has most of the table's. A header and versions may be left out.
    """
    ids = [normalize("NFC", name) for name in table.ids]
    stems = [VERSION.sub("", name) for name in ids]
    known = {*ids, *stems}
    lists = [(each, document) for document in documents(path) for each in _lists(document)]

    def spelled(cells: list[str]) -> list[str]:
        return [cell if cell in known else VERSION.sub("", cell) for cell in cells]

    (cells, beside), document = max(lists, key=lambda x: len(known.intersection(spelled(x[0][0]))))
    names = spelled(cells)
    marked = _marked(path, beside, [name in known for name in names])
    names = [name for name, mark in zip(names, marked, strict=True) if name and mark]
    wanted = set(names)
    found = np.array([not wanted.isdisjoint(each) for each in zip(ids, stems, strict=True)])
    if not found.any():
        raise InputError(
            f"{path} lists no feature of {table.source} ({listing(table.ids, 3)}); `controls` "
            "needs a file with one id in each line, and under `tx2gene` that map must list them."
        )
    if found.all():
        raise InputError(
            f"{path} lists every feature of {table.source}; keep only the rows of the controls."
        )
    notes = list(document.notes)
    if unknown := [name for name in names[1:] if name not in known]:  # the first may be a title
        notes.append(f"These controls are not in the table: {listing(unknown)}.")
    return found, notes


def _marked(path: str, columns: list[list[str]], known: list[bool]) -> list[bool]:
    """The rows that a column such as `is_control` marks, or else all.

    Any other column that seems to tell controls from the rest is refused. The rows above the first
    `known` one may hold titles.
    """
    top = [*known, True].index(True)
    for column in columns:
        cells = [cell.casefold() for cell in column]
        kinds = set(compress(cells, known))
        if any(map(CONTROL.fullmatch, cells[:top])) and kinds <= YES | NO | SIGNS.keys():
            return [cell in YES or SIGNS.get(cell, False) for cell in cells]
        flags = kinds <= YES | NO and kinds & YES and not are_row_numbers(column[top:])
        if len(kinds) > 1 and (flags or any(map(CONTROL.fullmatch, kinds))):
            raise InputError(
                f"{path} has a column that may set some rows apart ({listing(sorted(kinds))}); "
                "keep only the rows of the controls, or mark them as true in a column 'is_control'."
            )
    return [True] * len(known)


def _lists(document: Document) -> Iterator[tuple[list[str], list[list[str]]]]:
    """What might be the list: a column, a single row or the whole lines; and the columns beside."""
    with document.open() as text:
        lines = list(islice(text, limits.MAX_FEATURES + 1))
    limits.check_size(document.name, len(lines), 0)
    lines = [normalize("NFC", line) for line in lines if line.strip() and not is_comment(line)]
    layout = headless_layout(document)  # none if most rows leave their marks empty
    separator = layout.separator if layout else max("\t;,", key="".join(lines).count)
    if any(separator in line for line in lines):
        rows = [split(line, separator) for line in lines]
        columns = rows if len(rows) == 1 else list(map(list, zip_longest(*rows, fillvalue="")))
        for column in columns:
            yield column, [other for other in columns if other is not column]
    yield [split(line, "\t")[0].rstrip(",; ") for line in lines], []
