"""The ids of features: summary rows, regions, names that a spreadsheet changed, and repeats."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs.checks import scale
from dcut.inputs.names import CHROMOSOME, END, ID_TITLE, START, SUMMARY_ROW, listing
from dcut.inputs.numerals import ONE_GROUP, NumberStyle
from dcut.inputs.table import Table, Texts
from dcut.options import Options

TOTAL_ROWS = ("total", "totals", "grand total", "sum")
QUOTED_EXON = re.compile(r'.*:"\w+"')  # DEXSeq writes "gene":"001"

MONTH = r"(jan|feb|fév|mar|mär|mrz|mrt|apr|avr|abr|sep|set|oct|okt|ott|out|nov|dec|dez|déc|dic)"
DATE = re.compile(
    rf"\d\d?\.?[-/ ]{MONTH}[rst]?\.?([-/ ]\d\d(\d\d)?)?"
    rf"|{MONTH}[rst]?\.?[-/ ](0\d|1[0-5])"  # Oct-4 and the worm's sep-1 are real names
    r"|(19|20)\d\d-\d\d-\d\d([ T]00:00:00)?"
    r"|\d\d?/\d\d?/(20)?\d\d|\d\d?\.\d\d?\.20\d\d"
    r"|\d\.\d+E\+\d\d",  # RIKEN's 2310009E13
    re.IGNORECASE,
)
DAY_NUMBERS = range(36_526, 55_000)  # how a spreadsheet stores the dates from 2000 to 2050
RARE = 0.05
NO_NAME = ["---", "--", "-", ".", "?", "NA", "N/A", "#N/A", "nan", "NaN"]
FEW_CLASSES = 100  # fewer different ids, with over CLASS_SIZE rows each, are not features
CLASS_SIZE = 10
STYLES = [NumberStyle(mark, grouped=True) for mark in ".,"]


def named_features(table: Table, options: Options, *, whole: bool = True) -> Table:
    """The table without summary rows, and with an id in every other.

    Only a `whole` table can be named by another column: one sample's file must agree with the rest.
    """
    table = _without_summaries(table)
    if not len(table.ids):
        raise InputError(f"{table.source} is an empty table: it has no features.")
    table = _with_regions(table)
    if whole and options.duplicates != "sum":
        table = _with_unique_column(table)
    if (unnamed := table.ids == "").any():
        raise InputError(f"{table.place(unnamed)} has no feature id.")
    return table


def _without_summaries(table: Table) -> Table:
    """The table with only features, under their plain ids."""
    if any(QUOTED_EXON.fullmatch(name) for name in table.ids[[0, len(table.ids) // 2]]):
        table = replace(table, ids=np.array([x.replace('"', "") for x in table.ids], dtype=object))
    summary = np.array([SUMMARY_ROW.fullmatch(name) is not None for name in table.ids])
    summary[-1] |= table.ids[-1].casefold().rstrip(":") in TOTAL_ROWS
    if not summary.any():
        return table
    names = listing(sorted(set(table.ids[summary])), 10)
    return table.take(~summary).noting(f"Summary rows are not features and are dropped: {names}.")


def _with_regions(table: Table) -> Table:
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
                raise InputError(f"{table.place(cells == cell)}: {cell!r} is not a position.")
            digits[row] = f"{max(whole) if ONE_GROUP.fullmatch(cell) else whole[0]:.0f}"
    return digits


def _with_unique_column(table: Table) -> Table:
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


def refuse_repeats(table: Table, options: Options) -> None:
    """Refuse repeated ids, unless they are to be summed and can be one feature."""
    if len(set(table.ids)) == len(table.ids):
        return
    later = pd.Index(table.ids).duplicated()
    if dates := sorted(set(table.ids[later]) & set(_dates(table.ids))):
        raise InputError(
            f"{table.place(later & (table.ids == dates[0]))}: the repeated feature "
            f"id {listing(dates, 3)} looks like a gene name that a spreadsheet made a date. Such "
            "rows are different genes (MARC1 and MARCH1 both become 1-Mar); restore their names, "
            "or use the file as it was before it was opened."
        )
    if len(distinct := pd.unique(table.ids)) < min(FEW_CLASSES, len(table.ids) / CLASS_SIZE):
        raise InputError(
            f"{table.source}: the {len(table.ids):,} rows have only {len(distinct)} different ids "
            f"({listing(distinct, 3)}), which look like chromosomes or classes, not features. Put "
            "a column with each row's own id first, or title those of regions chr, start and end."
        )
    if options.duplicates != "sum":
        raise InputError(
            f"{table.place(later)}: duplicate feature id "
            f"{listing(pd.unique(table.ids[later]), 3)}; make the ids unique, or set duplicates to "
            "sum, which adds up their rows (or averages logarithms) and counts identical rows once."
        )


def with_unique_ids(table: Table, options: Options) -> Table:
    """The table with each id once, and a note on ids that have become dates."""
    refuse_repeats(table, options)
    if dates := _dates(table.ids):
        table = table.noting(
            "These feature ids look like gene names that a spreadsheet made dates or numbers, as "
            f"it makes SEPT2 2-Sep; they are tested under these ids: {listing(dates)}."
        )
    if len(set(table.ids)) == len(table.ids):
        return table
    unnamed = pd.Index(table.ids).duplicated(keep=False) & np.isin(table.ids, NO_NAME)
    if unnamed.any() and not unnamed.all():
        names = listing(pd.unique(table.ids[unnamed]))
        table = table.take(~unnamed).noting(
            f"The {unnamed.sum():,} rows named {names} are not one feature, and are dropped."
        )
    return _merged(table, options)


def _dates(ids: Texts) -> list[str]:
    dates = [name for name in ids if not name.isalnum() and DATE.fullmatch(name)]
    numbers = set(filter(str.isdecimal, ids))
    if len(numbers) < RARE * len(ids):  # else they are ids, such as Entrez's
        dates += [name for name in numbers if len(name) == 5 and int(name) in DAY_NUMBERS]
    return sorted(set(dates))


def _merged(table: Table, options: Options) -> Table:
    """Amounts are added, and logarithms or proportions averaged.

    Identical rows hold the same reads, like those of a miRNA under each of its precursors.
    """
    amounts = options.data_type == "counts" or options.transform == "log2"
    amounts = amounts or scale.are_amounts(table.values)
    ids = pd.Index(table.ids)
    repeated = ids.duplicated(keep=False)
    merged = table.take(~ids.duplicated())
    targets = pd.Index(merged.ids).get_indexer(ids[repeated])
    addends = table.values[repeated]
    copies = pd.DataFrame(np.column_stack([targets, addends])).duplicated().to_numpy()
    order = np.lexsort(addends.T)  # so that rounding does not depend on the order of the rows
    order = order[~copies[order]]
    merged.values[targets] = 0
    np.add.at(merged.values, targets[order], addends[order])
    if not amounts:
        merged.values[:] /= np.bincount(targets[order], minlength=len(merged.ids)).clip(1)[:, None]
        if scale.zeros_are_gaps(table.values, options.transform):  # as a missing value would
            rows, samples = np.nonzero(addends == 0)
            merged.values[targets[rows], samples] = 0
    for (_, joined), (_, cells) in zip(merged.annotation, table.annotation, strict=True):
        groups = pd.Series(cells[repeated]).groupby(targets)
        words = groups.agg(lambda group: "; ".join(sorted(set(group) - {""})))
        joined[words.index] = words.to_numpy()
    note = f"Rows with the same feature id are {'summed' if amounts else 'averaged'}"
    if copied := sorted(set(merged.ids[targets[copies & addends.any(axis=1)]])):
        note += f", but identical rows are counted once: {listing(copied)}"
    return merged.noting(f"{note}.")
