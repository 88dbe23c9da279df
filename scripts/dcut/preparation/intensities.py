"""Continuous values on the scale that is tested: with gaps for zeros, logged and normalised."""

from dataclasses import replace

import numpy as np

from dcut.errors import InputError
from dcut.inputs.checks import scale
from dcut.inputs.table import Table
from dcut.options import Normalization, Options
from dcut.preparation.loading import are_shifted, log_offsets, without_offsets
from dcut.runtime.arrays import Floats


def on_tested_scale(table: Table, options: Options) -> tuple[Table, bool]:
    """The table with intensities as logarithms, and whether it holds logarithms."""
    values = table.values
    if options.transform == "log2" and (values < 0).any():
        raise InputError(
            f"{table.source} has negative values, which have no logarithm; leave out transform."
        )
    if (zeros := values == 0).any() and scale.zeros_are_gaps(values, options.transform):
        table = replace(table, values=np.where(zeros, np.nan, values)).noting(
            f"The zeros ({zeros.sum():,} of {zeros.size:,} values) are taken to mean not detected, "
            "and so as missing; if they are measurements, set transform to none."
        )
    if not scale.are_intensities(values, options.transform):
        return table, scale.are_logarithms(table.values)
    table = replace(table, values=np.log2(table.values)).noting(
        "The values are taken as intensities, and their log2 is tested; to test them as they are, "
        "set transform to none."
    )
    return table, True


def normalize(table: Table, logs: bool, asked: Normalization) -> tuple[Table, Normalization]:
    """The table with its logarithms shifted, and the `normalization` that `asked` comes to.

    Other values are left for size factors to divide. Under `auto`, proportions are not normalised.
    """
    linear = not logs and scale.are_amounts(table.values)
    if asked == "none" or not (logs or (linear and asked == "auto")):
        return table, "none" if asked == "auto" else asked
    values: Floats = table.values
    if linear:
        values = np.log2(np.where(values > 0, values, np.nan))
    offsets, errors = log_offsets(values, total=asked == "total")
    if asked == "auto":
        if not are_shifted(offsets, errors):
            return table, "none"
        table = table.noting(
            f"The samples are shifted against each other, by up to {np.ptp(offsets):.2g} on the "
            "log scale, and are normalised by their median difference. Set normalization to none "
            "only if they are normalised already."
        )
    if logs:
        table = replace(table, values=without_offsets(table.values, offsets))
    return table, "standard" if asked == "auto" else asked
