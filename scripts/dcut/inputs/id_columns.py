"""Tables whose first column does not name the features: regions, and classes of probes."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs.names import ID_TITLE
from dcut.inputs.numerals import ONE_GROUP, NumberStyle
from dcut.inputs.table import Table, Texts

CHROMOSOME, START, END = (
    re.compile(rf"\W*({title})\W*", re.IGNORECASE)
    for title in (
        r"chr|chrom|chromosome([ ._]name)?|seq(names?|id)|contig|scaffold",
        r"(chrom|peak)?[ ._]?start([ ._]position)?|pos|position",
        r"(chrom|peak)?[ ._]?(end|stop)([ ._]position)?",
    )
)
STYLES = [NumberStyle(mark, grouped=True) for mark in ".,"]


def is_position(title: str, id_title: str) -> bool:
    """Whether a column holds the starts or ends of regions whose chromosomes are the ids."""
    return bool(CHROMOSOME.fullmatch(id_title) and (START.fullmatch(title) or END.fullmatch(title)))


def may_name_features(title: str, id_title: str) -> bool:
    """Whether a column is to be kept as text even if it holds numbers."""
    return is_position(title, id_title) or ID_TITLE.fullmatch(title) is not None


def with_regions(table: Table) -> Table:
    """If the ids are chromosomes, the table with the ids chr:start-end, or chr:position."""
    starts, ends = (
        [cells for title, cells in table.annotation if kind.fullmatch(title)]
        for kind in (START, END)
    )
    if not (CHROMOSOME.fullmatch(table.id_title) and starts):
        return table
    ids = table.ids + ":" + _positions(starts[0], table)
    if ends:
        ids = ids + "-" + _positions(ends[0], table)
    annotation = [(table.id_title, table.ids), *table.annotation]
    return replace(table, ids=ids, id_title="region", annotation=annotation).noting(
        f"The features are regions, and are named by their place, such as {ids[0]!r}."
    )


def _positions(cells: Texts, table: Table) -> Texts:
    """Plain digits, also for R's 1e+05 and a spreadsheet's 100,000."""
    digits = cells.copy()
    for row, cell in enumerate(cells):
        if not (cell.isascii() and cell.isdigit()):
            readings = (style.parse(cell) for style in STYLES)
            whole = [number for number in readings if number is not None and number.is_integer()]
            if not whole:
                raise InputError(f"{table.place(table.rows[row])}: {cell!r} is not a position.")
            digits[row] = f"{max(whole) if ONE_GROUP.fullmatch(cell) else whole[0]:.0f}"
    return digits


def with_unique_column(table: Table) -> Table:
    """If the ids repeat, the table under those of a column that names each row, if there is one.

    Repeats that mostly copy the values too, as a miRNA does for each precursor, are one feature.
    """
    repeats = pd.Index(table.ids).duplicated()
    if not repeats.any():
        return table
    unique = [
        at for at, (_, cells) in enumerate(table.annotation) if len({"", *cells}) > len(cells)
    ]
    if not unique:
        return table
    rows = pd.DataFrame(table.values).assign(id=table.ids)
    measured = repeats & np.nan_to_num(table.values).any(axis=1)
    if 2 * rows.duplicated().to_numpy()[measured].sum() > measured.sum():
        return table
    chosen = max(unique, key=lambda at: ID_TITLE.fullmatch(table.annotation[at][0]) is not None)
    title, ids = table.annotation[chosen]
    others = [each for at, each in enumerate(table.annotation) if at != chosen]
    note = (
        f"The table's first column repeats {table.ids[repeats][0]!r}, so the features are named by "
        f"column {title!r}."
    )
    annotation = [(table.id_title, table.ids), *others]
    return replace(table, ids=ids, id_title=title, annotation=annotation).noting(note)
