"""The file of features that are known not to change."""

from collections.abc import Iterator
from itertools import islice, zip_longest
from unicodedata import normalize

import numpy as np

from dcut.arrays import Bools
from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.documents import Document, documents
from dcut.inputs.gene_map import VERSION
from dcut.inputs.layout import headless_layout, is_comment, split
from dcut.inputs.names import listing
from dcut.inputs.table import Table


def read_controls(path: str, table: Table) -> tuple[Bools, list[str]]:
    """Which of the table's features the file lists, and notes.

    The ids are the column that has most of the table's. A header and versions may be left out.
    """
    ids = [normalize("NFC", name) for name in table.ids]
    stems = [VERSION.sub("", name) for name in ids]
    known = {*ids, *stems}
    lists = [(names, document) for document in documents(path) for names in _lists(document)]
    lists = [([x if x in known else VERSION.sub("", x) for x in xs], d) for xs, d in lists]
    names, document = max(lists, key=lambda each: len(known.intersection(each[0])))
    wanted = set(names)
    found = np.array([not wanted.isdisjoint(each) for each in zip(ids, stems, strict=True)])
    if not found.any():
        raise InputError(
            f"{path} lists no feature of {table.source} ({listing(table.ids, 3)}); `controls` "
            "needs a file with one id in each line, and under `tx2gene` that map must list them."
        )
    notes = list(document.notes)
    if unknown := [name for name in names[1:] if name not in known]:  # the first may be a title
        notes.append(f"These controls are not in the table: {listing(unknown)}.")
    return found, notes


def _lists(document: Document) -> Iterator[list[str]]:
    """What might be the list: each column, the cells of a single row, or the whole lines."""
    with document.open() as text:
        lines = list(islice(text, limits.MAX_FEATURES + 1))
    limits.check_size(document.name, len(lines), 0)
    lines = [normalize("NFC", line) for line in lines if line.strip() and not is_comment(line)]
    columns = [[split(line, "\t")[0].rstrip(",; ") for line in lines]]
    if layout := headless_layout(document):
        rows = [split(line, layout.separator) for line in lines]
        columns += rows if len(rows) == 1 else map(list, zip_longest(*rows, fillvalue=""))
    return (list(filter(None, cells)) for cells in columns)
