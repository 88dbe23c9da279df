"""The one way in: the user's files or objects become a checked sheet and table."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs.checks import values
from dcut.inputs.checks.features import named_features, with_unique_ids
from dcut.inputs.checks.joining import joined_table
from dcut.inputs.checks.samples import checked_sheet, refuse_runs
from dcut.inputs.checks.transcripts import as_tested
from dcut.inputs.decoding.delimited import table_layout
from dcut.inputs.decoding.h5ad import AnnData, is_anndata, opened
from dcut.inputs.decoding.mtx import cell_names, opened_mtx
from dcut.inputs.grid import Grid, texts
from dcut.inputs.parsing.annotation import annotated
from dcut.inputs.parsing.controls import read_controls
from dcut.inputs.parsing.sample_files import sample_tables
from dcut.inputs.parsing.sheets import matching_column, sheet_by, sheet_grid, usual_column
from dcut.inputs.parsing.tables import read_matrix, sample_columns
from dcut.inputs.paths import is_mtx
from dcut.inputs.reuse import reused
from dcut.inputs.sheet import Selection, Sheet
from dcut.inputs.table import Table
from dcut.options import Options

Source = pd.DataFrame | AnnData | Path | str
T = TypeVar("T")

ANY_CONTRAST: dict[str, Any] = dict.fromkeys(
    ("reference", "treatment", "block", "covariates", "subject")
)
"""Options that bear on which samples are read, but not on how."""


def read_inputs(
    counts: Source | None,
    samples: Source | None,
    options: Options,
    select: Callable[[Sheet], tuple[T, Selection]],
) -> tuple[Sheet, T, Table]:
    """Read the sheet, and of the table the samples that `select` picks from it, in sorted order.
    What else `select` makes of the sheet is passed on.

    `counts` is None when the sheet names one file per sample, and `samples` when it is the `obs` of
    an AnnData. `options` must be resolved.
    """
    if options.layer is not None and not is_anndata(counts):
        raise InputError("Option `layer` chooses among the matrices of an AnnData; leave it out.")
    if samples is None:
        if not is_anndata(counts):
            raise InputError("Give samples, the sample sheet; only an AnnData brings its own.")
        samples = counts

    def read(sheet: Sheet) -> tuple[Sheet, T, Table]:
        made, selection = select(sheet)
        return sheet, made, _table(counts, samples, sheet, selection, options)

    sheet, made, table = with_sheet(counts, samples, options, read)
    if options.controls:
        controls, notes = read_controls(options.controls, table)
        table = replace(table, controls=controls).noting(*notes)
    return sheet, made, table


def with_sheet(
    counts: Source | None, samples: Source, options: Options, use: Callable[[Sheet], T]
) -> T:
    """`use` the sheet, with the samples that are left after `subset` and `sum_by`.

    If that is refused and the usual ids name no column of `counts`, the ids are those that do. So
    the table is not opened for a sheet that is fine as it is.
    """
    key = samples, options.condition, options.reference, options.sum_by
    grid = reused("sheet", key, lambda: sheet_grid(samples, options.condition, options))
    usual = usual_column(grid, options.sum_by)
    try:
        sheet = sheet_by(grid, usual)
        return use(checked_sheet(sheet, options, grid.titles[usual], files=counts is None))
    except InputError:
        header = [] if counts is samples else _header(counts, grid)
        if not header or (column := matching_column(grid, usual, header)) is None:
            raise
    note = f"The samples are named by column {grid.titles[column]!r}, which matches the table."
    sheet = sheet_by(replace(grid, notes=[*grid.notes, note]), column)
    sheet = checked_sheet(sheet, options, grid.titles[column], files=False)
    if options.sum_by is None:
        refuse_runs(sheet, options)
    return use(sheet)


def _header(counts: Source | None, sheet: Grid) -> list[str]:
    """The titles of the table's columns; none if it cannot be read."""
    with suppress(InputError):
        if isinstance(counts, pd.DataFrame):
            return list(texts(counts.columns))
        if is_anndata(counts):
            with opened(counts) as contents:
                return list(texts(contents.obs.index))
        if is_mtx(counts):
            return cell_names(counts)
        if isinstance(counts, Path | str):
            names = {name for column in range(len(sheet.titles)) for name in sheet.texts(column)}
            return table_layout(counts, sorted(names - {""})).titles
    return []


def _table(
    counts: Source | None, samples: Source, sheet: Sheet, selection: Selection, options: Options
) -> Table:
    def read() -> Table:
        table = values.check_values(read_table(counts, sheet, selection, options), options)
        return annotated(table, options.annotation)

    wanted = selection.among(selection.welcome)
    try:
        key = counts, samples, wanted, replace(options, **ANY_CONTRAST)
        table = reused("table", key, read)
        if not set(selection.needed) <= set(table.samples):  # another contrast could do without
            table = read()
    except MemoryError as error:
        name = counts if isinstance(counts, Path | str) else "the table"
        raise MemoryError(f"There is not enough memory to read {name}.") from error
    return table


def read_table(
    counts: Source | None, sheet: Sheet, selection: Selection, options: Options
) -> Table:
    """The selected samples' values, by gene and summed if so asked, and not yet rounded."""
    if is_anndata(counts) or is_mtx(counts):
        table = _from_cells(counts, sheet, selection, options)
        return _checked(table, options, summed=bool(sheet.parts))
    rows = sheet.rows_of(selection)
    if counts is None:
        files = sample_tables(replace(sheet, parts={}), rows, options)
        table = joined_table(sheet.name, files, options)
    else:
        table = _checked(read_matrix(counts, rows, options.data_type == "counts"), options)
    if not sheet.parts:
        return table
    column_of = {part: column for column, part in enumerate(table.samples)}
    parts = sheet.complete_parts(selection, column_of)
    sums = [table.values[:, sorted(column_of[x] for x in each)].sum(1) for each in parts.values()]
    return replace(table, samples=list(parts), values=np.column_stack(sums))


def _from_cells(
    source: AnnData | Path | str, sheet: Sheet, selection: Selection, options: Options
) -> Table:
    """Some rows are checked first: sums would hide what they are, and dense cells fill memory."""
    from dcut.inputs.parsing import cells  # SciPy need not be there for the sheet

    with opened_mtx(source) if is_mtx(source) else opened(source) as contents:
        name, observations = contents.name, list(texts(contents.obs.index))
        row_of, _ = sample_columns(name, observations, [], sheet.rows_of(selection))
        some = sorted(row_of.values())[: values.SAMPLES_SEEN]
        chosen, seen = cells.chosen_matrix(contents, some, options)
        if options.data_type == "counts":
            remedy = contents.alternatives(chosen)
            values.refuse_transformed(f"{name} ({chosen})", seen, options, remedy)
        if not sheet.parts:
            values.refuse_cells(name, seen, observations, options)
        parts = sheet.complete_parts(selection, row_of).items()
        rows = {sample: [row_of[part] for part in each] for sample, each in parts}
        return cells.summed_matrix(contents, chosen, rows)


def _checked(table: Table, options: Options, *, summed: bool = False) -> Table:
    table = named_features(table, options)
    values.refuse_invalid(table, options)
    table = with_unique_ids(table, options)
    if not summed:
        values.refuse_wrong_kind(table, options)
    return as_tested(table, None, options)
