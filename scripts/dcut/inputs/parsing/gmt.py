"""GMT files: in each line a set's name, a description, and its genes."""

import re
from itertools import chain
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
    rows: list[list[str]] = []
    notes: list[str] = []
    for document in documents(path):
        rows += _rows(document)
        notes += document.notes
    if not rows:
        raise InputError(f"{path} holds no gene set: {FORMAT}.")
    codes, cells = pd.factorize(np.array(list(chain(*(row[2:] for row in rows))), object))
    numbers, genes = pd.factorize(np.array([_gene(cell) for cell in cells], object))
    sets = np.repeat(np.arange(len(rows)), [len(row) - 2 for row in rows])
    names, descriptions = ([row[i] for row in rows] for i in (0, 1))
    filled = (members := numbers[codes]) >= 0
    return Gmt(names, descriptions, list(genes), sets[filled], members[filled], notes)


def _gene(cell: str) -> str | None:
    return WEIGHT.sub("", cell.strip()) or None


def _rows(document: Document) -> list[list[str]]:
    """The lines that list any genes, without the empty cells that a spreadsheet adds."""
    head = [line for _, line in document.head if not is_comment(line)]
    usual = (x for x in document.separators if 2 * sum(x in line for line in head) >= len(head))
    if (separator := next(usual, " ")) == " ":  # names and descriptions hold spaces
        return []
    rows, entries = [], 0
    with document.open() as lines:
        for number, line in enumerate(lines, start=1):
            cells = split(line, separator) if '"' in line else line.rstrip().split(separator)
            if (genes := list(filter(None, cells[2:]))) and not is_comment(line):
                if not cells[0].strip():
                    raise InputError(f"{document.name}, {document.unit} {number} lacks a name.")
                rows.append([cells[0].strip(), cells[1].strip(), *genes])
                limits.check_size(document.name, 1, entries := entries + len(genes))
    return rows
