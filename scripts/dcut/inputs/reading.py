"""The one way in: the user's files or objects become a checked sheet and table."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from dcut.errors import InputError
from dcut.inputs import kinds, transcripts
from dcut.inputs.checks import check_values, clean_rows
from dcut.inputs.controls import read_controls
from dcut.inputs.feature_ids import with_unique_ids
from dcut.inputs.h5ad import is_anndata
from dcut.inputs.matrix import read_matrix
from dcut.inputs.per_sample import read_sample_files
from dcut.inputs.reuse import reused
from dcut.inputs.sheet import Selection, Sheet
from dcut.inputs.sheet_reading import Source, with_sheet
from dcut.inputs.sums import summed_table
from dcut.inputs.table import Table
from dcut.options import Options

__all__ = ["Source", "read_inputs"]

ANY_CONTRAST: dict[str, Any] = dict.fromkeys(("reference", "treatment", "block", "covariates"))
"""Options that bear on which samples are read, but not on how."""


def read_inputs(
    counts: Source | None,
    samples: Source | None,
    options: Options,
    select: Callable[[Sheet], Selection],
) -> tuple[Sheet, Table]:
    """Read the sheet, and of the table the samples that `select` picks from it, in sorted order.

    `counts` is None when the sheet names one file per sample, and `samples` when it is the `obs` of
    an AnnData. `options` must be resolved.
    """
    if options.layer is not None and not is_anndata(counts):
        raise InputError("Option `layer` chooses among the matrices of an AnnData; leave it out.")
    if samples is None:
        if not is_anndata(counts):
            raise InputError("Give samples, the sample sheet; only an AnnData brings its own.")
        samples = counts
    sheet, table = with_sheet(
        counts, samples, options, lambda x: (x, _table(counts, samples, x, select(x), options))
    )
    if options.controls:
        controls, notes = read_controls(options.controls, table)
        table = replace(table, controls=controls).noting(*notes)
    return sheet, table


def _table(
    counts: Source | None, samples: Source, sheet: Sheet, selection: Selection, options: Options
) -> Table:
    def read() -> Table:
        return check_values(read_table(counts, sheet, selection, options), options)

    wanted = selection.among(selection.welcome)
    try:
        table = reused((counts, samples, wanted, replace(options, **ANY_CONTRAST)), read)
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
    rows = sheet.unsummed_selection(selection)
    if counts is None:
        table = read_sample_files(sheet.unsummed(), rows, options)
    elif is_anndata(counts):
        from dcut.inputs.cells import read_anndata  # SciPy need not be there for the sheet

        table = read_anndata(counts, sheet, selection, options)  # summed as it is read
        return _checked(table, options, summed=options.sum_by is not None)
    else:
        table = _checked(read_matrix(counts, rows, options.data_type == "counts"), options)
    if options.sum_by is None:
        return table
    return summed_table(table, sheet.complete_parts(selection, set(table.samples)))


def _checked(table: Table, options: Options, *, summed: bool = False) -> Table:
    table = with_unique_ids(clean_rows(table, options), options)
    if not summed:
        kinds.refuse_wrong_kind(table.source, table.values, table.samples, options)
    return transcripts.as_tested(table, None, options)
