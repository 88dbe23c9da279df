"""Which column of a sheet names the samples, and what becomes of rows that repeat a sample."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs.names import columns_named, listing, match_samples
from dcut.inputs.sheet import FILE_COLUMN, Cells, Sheet
from dcut.inputs.table import texts
from dcut.options import Options

FEWEST_TESTED = 3  # samples
ROW_NUMBER = re.compile(r"0|[1-9]\d*")
SAMPLE_TITLES = [
    re.compile(rf"#? ?{title}", re.IGNORECASE)
    for title in ("sample", "sample[ ._-]?id", "sample[ ._-]?name")
]
SPECIMEN_TITLE = re.compile(r"source name|biosample|sample_accession", re.IGNORECASE)
"""What SDRF files, and the run tables of SRA and ENA, call the sample of which a run is a part."""


def named_ids(titles: list[str]) -> int | None:
    """The column whose title says that it holds the ids."""
    found = (i for wanted in SAMPLE_TITLES for i, t in enumerate(titles) if wanted.fullmatch(t))
    return next(found, None)


def usual_column(cells: Cells, sum_by: str | None) -> int:
    """R's row names if there are any, else the column `sample`, else the first column.

    Row numbers are not names, even with the gaps and the order left by selecting and sorting rows.
    Where lanes repeat their sample's id, the first column that tells them apart takes its place.
    """
    if cells.index is not None:
        return cells.index
    titles, columns = cells.titles, cells.columns
    first = next((i for i, column in enumerate(columns) if any(texts(column))), 0)
    numbering = not titles[first] and all(map(ROW_NUMBER.fullmatch, texts(columns[first])))
    named = named_ids(titles)
    chosen = first if (not titles[first] and not numbering) or named is None else named
    if sum_by is None or chosen not in columns_named(sum_by, titles):
        return chosen
    others = [*columns_named(FILE_COLUMN, titles), *range(first + numbering, len(titles))]
    return next((i for i in (chosen, *others) if columns[i].is_unique), chosen)


def matching_column(cells: Cells, usual: int, header: list[str]) -> int | None:
    """The column that names the most titles of a table's header, if the `usual` one names none."""
    if match_samples(sorted(set(texts(cells.columns[usual])) - {""}), header):
        return None
    places = []
    for names in map(texts, cells.columns):
        found = match_samples(sorted(set(names) - {""}), header)
        places.append([found[name][0] if name in found else None for name in names])
    sizes = [len(set(each) - {None}) for each in places]
    if max(sizes) < FEWEST_TESTED:
        return None
    best, *rivals = (i for i, size in enumerate(sizes) if size == max(sizes))
    if others := [cells.titles[i] for i in rivals if places[i] != places[best]]:
        raise InputError(
            f"{cells.name}: the columns {listing([cells.titles[best], *others])} all name columns "
            "of the table, but differently; give the right one the title 'sample'."
        )
    return best


def sheet_by(cells: Cells, column: int, options: Options, *, files: bool) -> Sheet:
    """One row for each id in the column; `files` says that the sheet names the samples' files.

    Rows that repeat an id must agree in the design. Their other cells are emptied if they differ.
    """
    ids = texts(cells.columns[column])
    if not len(ids):
        raise InputError(f"{cells.name} lists no samples.")
    if not all(ids):
        raise InputError(f"{cells.place(list(ids).index(''))} has no sample id.")
    sheet = Sheet(
        name=cells.name,
        ids=list(ids),
        titles=cells.titles,
        columns=cells.columns,
        folder=cells.folder,
        separator=cells.separator,
        notes=cells.notes,
    )
    numbers, distinct = pd.factorize(ids)
    if len(distinct) == len(ids):
        return sheet

    firsts = np.unique(numbers, return_index=True)[1]
    given = [options.condition, options.interaction, options.sum_by, *(options.subset or ())]
    given += [*sheet.titles_in(options.block), *sheet.titles_in(options.covariates)]
    design = {i for title in filter(None, given) for i in columns_named(title, cells.titles)}
    paths = columns_named(FILE_COLUMN, cells.titles) if files else []
    columns = []
    for at, values in enumerate(map(texts, cells.columns)):
        differing = np.flatnonzero(values != values[firsts][numbers])
        if len(differing) and at in (*design, *paths):
            row = differing[0]
            advice = "if it is a sample of its own, give it its own id"
            if at in paths:
                advice = (
                    f"if these are lanes of one library, set sum_by to {cells.titles[column]!r}"
                )
            raise InputError(
                f"{cells.place(row)}: duplicate sample id {ids[row]!r}, but with {values[row]!r} "
                f"for {values[firsts[numbers[row]]]!r} in column {cells.titles[at]!r}; {advice}."
            )
        values[firsts[numbers[differing]]] = ""
        columns.append(pd.Series(values[firsts], dtype=object))
    repeated = listing(distinct[np.bincount(numbers) > 1])
    note = f"Rows of the sheet that repeat a sample count once: {repeated}."
    return replace(sheet, ids=list(distinct), columns=columns, notes=[*sheet.notes, note])


def refuse_runs(sheet: Sheet, options: Options) -> None:
    """Refuse ids that the sheet itself shows to be runs of one sample, and so no replicates."""
    groups = sheet.column(options.condition).values()
    for title, cells in zip(sheet.titles, sheet.columns, strict=True):
        if not any(wanted.fullmatch(title) for wanted in (*SAMPLE_TITLES, SPECIMEN_TITLE)):
            continue
        samples = pd.Series(texts(cells), dtype=object)
        runs = pd.Series(list(zip(samples, groups, strict=True))).duplicated() & (samples != "")
        if runs.any():
            raise InputError(
                f"{sheet.name}: duplicate sample id {samples[runs].iloc[0]!r} in column {title!r}, "
                "where the table has a column for each row. If these are lanes or runs of one "
                f"sample, set sum_by to {title!r}; if they are replicates, remove that column."
            )
