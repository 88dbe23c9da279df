"""GMT files: in each line a set's name, a description, and its genes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.decoding.delimited import is_comment, split
from dcut.inputs.decoding.files import Document, documents
from dcut.runtime.arrays import Ints

FORMAT = "each line of a GMT file has a set's name, a description and the genes, separated by tabs"
WEIGHT = re.compile(r",-?[\d.]+$")  # Enrichr's STAT1,1.0


class Gmt(NamedTuple):
    """Entry i of the file is the gene `genes[members[i]]` of the set `names[sets[i]]`."""

    names: list[str]
    descriptions: list[str]
    genes: list[str]
    sets: Ints
    members: Ints
    notes: list[str]


def read_gmt(path: str) -> Gmt:
    """The sets of a file, or of every sheet of a workbook."""
    names, descriptions, sizes, notes = [], [], [], []
    entries: list[int] = []
    numbers = defaultdict[str, int](count().__next__)  # so that each spelling is held once
    for document in documents(path):
        for name, description, genes in _rows(document):
            names.append(name)
            descriptions.append(description)
            sizes.append(len(genes))
            entries += map(numbers.__getitem__, genes)
            limits.check_size(document.name, len(names), 0)
            limits.check_size(document.name, 1, len(entries))
        notes += document.notes
    if not names:
        raise InputError(f"{path} holds no gene set: {FORMAT}.")
    cleaned = np.array([WEIGHT.sub("", cell.strip()) or None for cell in numbers], object)
    places, distinct = pd.factorize(cleaned)
    members = places[np.fromiter(entries, np.int64, len(entries))]
    sets, filled = np.repeat(np.arange(len(names)), sizes), members >= 0
    return Gmt(names, descriptions, list(distinct), sets[filled], members[filled], notes)


def _rows(document: Document) -> Iterator[tuple[str, str, list[str]]]:
    """The name, the description and the further cells of each line that lists any gene."""
    head = [line for _, line in document.head if not is_comment(line)]
    usual = (x for x in document.separators if 2 * sum(x in line for line in head) >= len(head))
    if (separator := next(usual, " ")) == " ":  # names and descriptions hold spaces
        return
    with document.open() as lines:
        for number, line in enumerate(lines, start=1):
            cells = split(line, separator) if '"' in line else line.rstrip().split(separator)
            if any(genes := cells[2:]) and not is_comment(line):
                if not (name := cells[0].strip()):
                    place = f"{document.name}, {document.unit} {number}"
                    raise InputError(f"{place} lacks a name: {FORMAT}.")
                yield name, cells[1].strip(), genes
