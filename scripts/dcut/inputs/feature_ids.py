"""The ids of features: summary rows, names that a spreadsheet has changed, and repeats."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs import scale
from dcut.inputs.names import listing
from dcut.inputs.table import Table, Texts
from dcut.options import Options

SUMMARY_ROW = re.compile(
    # HTSeq and DEXSeq; R puts an X before an underscore
    r"(X?__?)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|X?_(empty|lowaqual|notaligned|ambiguous_readpair_position)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"  # STAR
    r"|Unassigned_[A-Za-z_]+"  # featureCounts
    r"|UNMAPPED|UNINTEGRATED|UNGROUPED"  # HUMAnN
    r"|\*"  # samtools idxstats
)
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


def without_summaries(table: Table) -> Table:
    """The table with only features, under their plain ids."""
    if any(QUOTED_EXON.fullmatch(name) for name in table.ids[[0, len(table.ids) // 2]]):
        table = replace(table, ids=np.array([x.replace('"', "") for x in table.ids], dtype=object))
    summary = np.array([SUMMARY_ROW.fullmatch(name) is not None for name in table.ids])
    summary[-1] |= table.ids[-1].casefold().rstrip(":") in TOTAL_ROWS
    if not summary.any():
        return table
    names = listing(sorted(set(table.ids[summary])), 10)
    return table.take(~summary).noting(f"Summary rows are not features and are dropped: {names}.")


def refuse_repeats(table: Table, options: Options) -> None:
    """Refuse repeated ids, unless they are to be summed and can be one feature."""
    if len(set(table.ids)) == len(table.ids):
        return
    later = pd.Index(table.ids).duplicated()
    if dates := sorted(set(table.ids[later]) & set(_dates(table.ids))):
        raise InputError(
            f"{table.place(table.rows[later & (table.ids == dates[0])][0])}: the repeated feature "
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
            f"{table.place(table.rows[later][0])}: duplicate feature id "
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
    dates = list(filter(DATE.fullmatch, ids))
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
        texts = groups.agg(lambda group: "; ".join(sorted(set(group) - {""})))
        joined[texts.index] = texts.to_numpy()
    note = f"Rows with the same feature id are {'summed' if amounts else 'averaged'}"
    if copied := sorted(set(merged.ids[targets[copies & addends.any(axis=1)]])):
        note += f", but identical rows are counted once: {listing(copied)}"
    return merged.noting(f"{note}.")
