"""Intensities, as from a mass spectrometer: 0 means not detected, and tests need logarithms."""

from dataclasses import replace

import numpy as np

from dcut.arrays import Floats
from dcut.errors import InputError
from dcut.inputs.table import Table
from dcut.options import Options
from dcut.preparation.normalization import equal_totals, median_of_ratios

FEWEST_VALUES = 100
LINEAR = {0.05: 20, 0.5: 1000}
"""Positive values with at least these quantiles are intensities. Normalised counts, TPM and FPKM
have many small values, and their zeros are measurements."""

SMALL = 5
DETECTED = {0.01: SMALL}
"""Zeros this far below all other values are not on their scale, even if that is logarithmic."""


def on_tested_scale(table: Table, options: Options) -> tuple[Table, Options]:
    """The table with intensities as logarithms, and the options with what is then left to do."""
    if options.data_type == "counts" or options.transform == "none":
        return table, options
    values = table.values
    if (values < 0).any():
        if options.transform == "log2":
            raise InputError(
                f"{table.source} has negative values, which have no logarithm; if they are "
                "logarithms already, set transform to none."
            )
        return table, options
    positive = values[values > 0]
    zeros = values == 0
    # Normalised counts trail off towards zero, with more values just above it than at it.
    if options.transform == "auto" and 0 < zeros.sum() <= (positive < SMALL).sum():
        return table, options
    linear = options.transform == "log2" or _reach(positive, LINEAR)
    if zeros.any() and (linear or _reach(positive, DETECTED)):
        table = replace(table, values=np.where(zeros, np.nan, values)).noting(
            f"The zeros ({zeros.sum():,} of {zeros.size:,} values) are taken to mean not detected, "
            "and so as missing; if they are measurements, set transform to none."
        )
    if not linear:
        return table, options
    logs = np.log2(table.values / _size_factors(table, options))
    table = replace(table, values=logs).noting(
        "The values are taken as intensities, and their log2 is tested; to test them as they are, "
        "set transform to none."
    )
    return table, replace(options, normalization="none")


def _reach(positive: Floats, least: dict[float, int]) -> bool:
    if len(positive) < FEWEST_VALUES:
        return False
    return all(np.mean(positive < value) <= share for share, value in least.items())


def _size_factors(table: Table, options: Options) -> Floats:
    """Factors scale intensities, not their logarithms. They rest on the features without gaps."""
    if options.normalization == "none":
        return np.ones(len(table.samples))
    complete = table.values[~np.isnan(table.values).any(axis=1)]
    if not len(complete):
        raise InputError(
            f"{table.source}: no feature is detected in every sample, so the samples cannot be "
            "normalised; leave out the worst, or set normalization to none."
        )
    return (median_of_ratios if options.normalization == "standard" else equal_totals)(complete)
