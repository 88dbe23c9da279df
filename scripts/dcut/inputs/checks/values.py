"""Values that are invalid, or not what the options say: cells, logarithms, TPM, intensities."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.checks import scale
from dcut.inputs.names import listing
from dcut.inputs.table import Table
from dcut.options import Options
from dcut.runtime.arrays import Bools, Floats

SAMPLES_SEEN = 200

LARGEST_LOG = 32
LARGEST_FPKM_TOTAL = 2e6  # FPKM sum to a million over the mean length of a transcript in kb
FPKM = "normalised values such as FPKM (nearly all are fractions, and no sample sums to 2 million)"

FEWEST_CELLS = 100
MAIN_SHARE = 0.9
FEW_READS = 5
LEAST_DETECTED = 10
BARCODE = re.compile(r"[ACGT]{12}")

LEAST_INTENSITY = 1000
TYPICAL_INTENSITY = 100_000


def refuse_invalid(table: Table, options: Options) -> None:
    """Refuse values that no statistic can use, and those that no count can have."""
    values = table.values
    huge = (values > limits.MAX_MAGNITUDE) | (values < -limits.MAX_MAGNITUDE)
    _refuse(table, huge, "is not a usable number")
    if options.data_type == "counts":
        _refuse(table, np.isnan(values), "is missing, which a count cannot be")
        if values.min() < 0:
            logs = (values != np.rint(values)).any()
            advice = f"as log values can be; {_counts_advice(options)}"
            _refuse(table, values < 0, f"is negative, {advice if logs else 'which no count is'}")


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
    place = table.place(np.asarray(wrong.any(axis=1)))
    value = table.values[row, column]
    shown = "" if np.isnan(value) else f" {value:.12g}"
    raise InputError(
        f"{place}: the value{shown} of feature {table.ids[row]!r} in "
        f"sample {table.samples[column]!r} {problem}."
    )


def _rounded(table: Table) -> Table:
    whole = np.rint(table.values)
    fractional = np.count_nonzero(whole != table.values)
    if not fractional:
        return table
    note = f"Fractional counts ({fractional:,} of {whole.size:,}) are rounded to whole numbers."
    return replace(table, values=whole).noting(note)


def _counts_advice(options: Options) -> str:
    """What to do about values that are not counts."""
    for name in ("sum_by", "tx2gene"):
        if getattr(options, name) is not None:
            return f"{name} needs raw counts"
    return "give raw counts, or set data_type to continuous"


def refuse_wrong_kind(table: Table, options: Options) -> None:
    """Refuse values that are not of the data type."""
    refuse_cells(table.source, table.values, table.samples, options)
    if options.data_type == "counts":
        _refuse_intensities(table.source, table.values, options)
        refuse_transformed(table.source, table.values, options)


def refuse_cells(source: str, values: Floats, names: Sequence[str], options: Options) -> None:
    """Refuse single cells in the place of samples.

    In a bulk library, the features that hold 90% of the reads have many reads in every sample; in
    cells, over a quarter of their counts are below 5. Transformed cells are mostly zeros, or if
    they have been scaled, are at least named by barcodes.
    """
    counts = options.data_type == "counts"
    vouched = options.sum_by is not None if counts else options.transform != "auto"
    if vouched or values.shape[1] < FEWEST_CELLS:
        return
    values = values[:, :: max(1, values.shape[1] // SAMPLES_SEEN)]
    if counts and values.min() >= 0:
        totals = values.sum(axis=1)
        order = np.argsort(-totals, kind="stable")
        main = order[: np.searchsorted(np.cumsum(totals[order]), MAIN_SHARE * totals.sum()) + 1]
        cells = np.mean(values[main] < FEW_READS) > 1 / 4
        # Beta values and the like are all small too, but not zero.
        cells &= np.mean(values == 0) > 0.01
        sign = f"even their main features often have under {FEW_READS} reads"
    elif all(BARCODE.search(name) for name in names[:SAMPLES_SEEN]) and values.min() < 0:
        cells, sign = np.True_, "they are named by barcodes"
    else:
        seen = values[values.any(axis=1)]
        cells, sign = (seen == 0).sum() > seen.size / 2, "most values are zero"
        # Intensities, or their logarithms, keep far from their zeros.
        cells &= np.sum((seen > 0) & (seen < LEAST_DETECTED)) > 0.1 * np.count_nonzero(seen)
    if cells:
        way_out = "sum_by to a column of the sample ids" if counts else "transform to none or log2"
        raise InputError(
            f"{source} seems to hold single cells ({sign}), and the cells of one donor are not "
            "replicates. Give their raw counts, and set sum_by to the column of donors. If each "
            f"is an independent sample, set {way_out}."
        )


def refuse_transformed(
    source: str, values: Floats, options: Options, remedy: str | None = None
) -> None:
    """Refuse what cannot be estimated counts. A `remedy` replaces the advice to round them."""
    if kind := _transformed_kind(values):
        doubt = " Only if a quantifier wrote them as estimated counts, round them." * (kind == FPKM)
        raise InputError(
            f"{source} seems to hold {kind}, not counts; {_counts_advice(options)}."
            f"{doubt if remedy is None else remedy}"
        )


def _transformed_kind(values: Floats) -> str | None:
    """What the values seem to be, if they are negative, or fractions but not estimated counts."""
    if values.min() < 0:
        return "negative values"
    fractional = np.count_nonzero(np.abs(np.rint(values) - values) > 0)
    if not fractional:
        return None
    # Estimated counts are whole wherever reads map uniquely; transformed values hardly ever are.
    share, largest = fractional / np.count_nonzero(values), values.max()
    totals = values.sum(axis=0)
    if largest <= 1:
        return "beta values or proportions (all lie between 0 and 1)"
    if share > 0.5 and (largest < LARGEST_LOG or (share > 0.8 and not scale.are_large(values))):
        return "log values (mostly fractions, and small)"
    if np.allclose(totals, 1e6, rtol=1e-3) or (
        share > 0.8 and totals.min() > 0.9e6 and totals.max() < 1.001e6
    ):
        return "TPM or CPM (each sample sums to about a million)"
    if share > 0.8 and len(totals) > 1 and np.allclose(totals, totals[0], rtol=1e-3):
        return f"normalised values (each sample sums to {totals[0]:,.0f})"
    return FPKM if share > 0.8 and totals.max() < LARGEST_FPKM_TOTAL else None


def _refuse_intensities(source: str, values: Floats, options: Options) -> None:
    """Refuse whole numbers that no counting gives: none small, yet some zero or most huge."""
    positive = np.count_nonzero(values)
    if options.transform == "none" or positive < scale.FEWEST_VALUES:
        return
    zeros = values.size - positive
    if np.count_nonzero(values < LEAST_INTENSITY) - zeros > positive / 100:
        return
    if zeros > values.size / 100 or np.median(values) >= TYPICAL_INTENSITY:
        raise InputError(
            f"{source} seems to hold intensities, not counts (hardly any value lies between 0 and "
            f"{LEAST_INTENSITY:,}); set data_type to continuous, which takes their logarithms and "
            "treats 0 as not detected. If they are counts, set transform to none."
        )
