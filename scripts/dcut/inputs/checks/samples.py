"""The rows of a sheet become its samples: repeated ids, `subset` and `sum_by`."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs.checks.sums import fewest_rows, summed
from dcut.inputs.names import SAMPLE_TITLES, columns_named, folded, listing, loosely
from dcut.inputs.sheet import FILE_COLUMN, Sheet
from dcut.options import Options

LEVELS_SHOWN = 20
SPECIMEN_TITLE = re.compile(r"source name|biosample|sample_accession", re.IGNORECASE)
"""What SDRF files, and the run tables of SRA and ENA, call the sample of which a run is a part."""


def checked_sheet(sheet: Sheet, options: Options, id_title: str, *, files: bool) -> Sheet:
    """The samples that take part; `files` says that the sheet names their files."""
    if len(set(sheet.row_ids)) < len(sheet.row_ids):
        sheet = _without_repeats(sheet, options, id_title, files)
    chosen = subset_of(sheet, options.subset) if options.subset else sheet
    if options.sum_by is None:
        return chosen
    fewest = options.min_cells or fewest_rows(sheet, options.sum_by)
    return summed(chosen, options.sum_by, fewest, options)


def _without_repeats(sheet: Sheet, options: Options, id_title: str, files: bool) -> Sheet:
    """Rows that repeat an id must agree in the design. Other cells are emptied if they differ."""
    given = [
        options.condition,
        options.interaction,
        options.sum_by,
        options.subject,
        *(options.subset or ()),
    ]
    given += [*sheet.titles_in(options.block), *sheet.titles_in(options.covariates)]
    design = {i for title in filter(None, given) for i in columns_named(title, sheet.titles)}
    paths = columns_named(FILE_COLUMN, sheet.titles) if files else []
    cells = pd.DataFrame({i: sheet.texts(i) for i in range(len(sheet.titles))})
    ids = pd.Index(sheet.row_ids, dtype=object)
    firsts = cells.groupby(ids).transform("first")
    differing = cells != firsts
    for column in sorted({*design, *paths}):
        if differing[column].any():
            row = int(differing[column].argmax())
            advice = "if it is a sample of its own, give it its own id"
            if column in paths:
                advice = f"if these are lanes of one library, set sum_by to {id_title!r}"
            raise InputError(
                f"{sheet.place(row)}: duplicate sample id {ids[row]!r}, but with "
                f"{cells[column][row]!r} for {firsts[column][row]!r} in column "
                f"{sheet.titles[column]!r}; {advice}."
            )
    cells = cells.mask(differing.groupby(ids).transform("any"), "")[~ids.duplicated()]
    repeated = listing(ids[ids.duplicated(keep=False)].unique())
    note = f"Rows of the sheet that repeat a sample count once: {repeated}."
    return replace(sheet, row_ids=list(ids.unique()), cells=cells, notes=[*sheet.notes, note])


def refuse_runs(sheet: Sheet, options: Options) -> None:
    """Refuse ids that the sheet itself shows to be runs of one sample, and so no replicates."""
    groups = sheet.column(options.condition).values()
    for column, title in enumerate(sheet.titles):
        if not any(wanted.fullmatch(title) for wanted in (*SAMPLE_TITLES, SPECIMEN_TITLE)):
            continue
        samples = pd.Series(sheet.texts(column), dtype=object)
        runs = pd.Series(list(zip(samples, groups, strict=True))).duplicated() & (samples != "")
        if runs.any():
            raise InputError(
                f"{sheet.name}: duplicate sample id {samples[runs].iloc[0]!r} in column {title!r}, "
                "where the table has a column for each row. If these are lanes or runs of one "
                f"sample, set sum_by to {title!r}; if they are replicates, remove that column."
            )


def subset_of(sheet: Sheet, subset: dict[str, list[str]]) -> Sheet:
    """The rows that have, in every column of `subset`, one of its levels."""
    keep, conditions = np.ones(len(sheet.ids), dtype=bool), []
    for title, given in subset.items():
        cells = sheet.column(title).values()
        sizes = Counter(filter(None, cells))
        known = sorted(sizes)
        # The flag's text is split at commas, but some levels have one.
        typed = [",".join(given)] if ",".join(given) in known else given
        levels = {_level(sheet.name, title, level.strip(), known) for level in typed}
        alike = set(map(loosely, levels))
        if slips := [x for x in known if x not in levels and sizes[x] == 1 and loosely(x) in alike]:
            raise InputError(
                f"{sheet.name}: subset would leave out the one row with {slips[0]!r} in column "
                f"{title!r}, which looks like a typing error; correct it, or remove the row."
            )
        keep &= np.array([cell in levels for cell in cells])
        conditions.append(f"{title!r} is {' or '.join(map(repr, sorted(levels)))}")
    where = " and ".join(conditions)
    if not keep.any():
        raise InputError(f"{sheet.name}: subset leaves no sample, since in none of them {where}.")
    note = f"Of the sheet's {len(keep):,} rows, only the {keep.sum():,} where {where} take part."
    return sheet.only(keep.tolist(), note)


def _level(sheet: str, title: str, given: str, known: list[str]) -> str:
    """The level as it is spelled in the sheet: 1.0 finds '1', and YAML's True finds 'TRUE'."""
    alike = [level for level in known if folded(level) == folded(given.removesuffix(".0"))]
    if given not in known and len(alike) != 1:
        raise InputError(
            f"{sheet}: subset names {given!r}, but column {title!r} has the levels "
            f"{listing(known, LEVELS_SHOWN)}."
        )
    return given if given in known else alike[0]
