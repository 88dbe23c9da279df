"""What a table's values must be before they are analysed."""

from dataclasses import replace

import numpy as np

from dcut.arrays import Bools
from dcut.errors import InputError
from dcut.inputs import limits, scale
from dcut.inputs.feature_ids import without_summaries
from dcut.inputs.id_columns import with_regions, with_unique_column
from dcut.inputs.kinds import counts_advice
from dcut.inputs.names import listing
from dcut.inputs.table import Table
from dcut.options import Options


def clean_rows(table: Table, options: Options, *, whole: bool = True) -> Table:
    """The table without summary rows, and with an id and valid values in every other.

    Only a `whole` table can be named by another column: one sample's file must agree with the rest.
    """
    table = without_summaries(table)
    if not len(table.ids):
        raise InputError(f"{table.source} is an empty table: it has no features.")
    table = with_regions(table)
    if whole and options.duplicates != "sum":
        table = with_unique_column(table)
    unnamed = table.ids == ""
    if unnamed.any():
        raise InputError(f"{table.place(table.rows[unnamed][0])} has no feature id.")
    values = table.values
    huge = (values > limits.MAX_MAGNITUDE) | (values < -limits.MAX_MAGNITUDE)
    _refuse(table, huge, "is not a usable number")
    if options.data_type == "counts":
        _refuse(table, np.isnan(values), "is missing, which a count cannot be")
        if values.min() < 0:
            logs = (values != np.rint(values)).any()
            advice = f"as log values can be; {counts_advice(options)}"
            _refuse(table, values < 0, f"is negative, {advice if logs else 'which no count is'}")
    return table


def check_values(table: Table, options: Options) -> Table:
    """Round estimated counts, and refuse stray values and empty samples."""
    if options.data_type == "counts":
        table = _rounded(table)
        _refuse(table, table.values > limits.MAX_COUNT, f"is above the limit, {limits.MAX_COUNT:,}")
    elif options.transform == "auto":
        _refuse(
            table,
            scale.strays(table.values),
            "is far beyond the others, which look like logarithms; correct it, or write NA if it "
            "stands for a missing value. If they are no logarithms, set transform to log2 or none",
        )
    empty = ~((table.values > 0) | (table.values < 0)).any(axis=0)
    if empty.any():
        names = listing(np.array(table.samples)[empty])
        raise InputError(f"{table.source}: sample {names} is empty: it has no value other than 0.")
    return table


def _refuse(table: Table, wrong: Bools, problem: str) -> None:
    if not wrong.any():
        return
    row, column = np.unravel_index(np.argmax(wrong), wrong.shape)
    value = table.values[row, column]
    shown = "" if np.isnan(value) else f" {value:.12g}"
    raise InputError(
        f"{table.place(table.rows[row])}: the value{shown} of feature {table.ids[row]!r} in "
        f"sample {table.samples[column]!r} {problem}."
    )


def _rounded(table: Table) -> Table:
    whole = np.rint(table.values)
    fractional = np.count_nonzero(whole != table.values)
    if not fractional:
        return table
    note = f"Fractional counts ({fractional:,} of {whole.size:,}) are rounded to whole numbers."
    return replace(table, values=whole).noting(note)
