"""Normalisation on features that are known not to change."""

from dataclasses import replace

import numpy as np

from dcut.errors import InputError
from dcut.inputs.names import listing
from dcut.inputs.table import Table
from dcut.options import Options
from dcut.preparation.effects import is_linear
from dcut.preparation.loading import without_offsets
from dcut.preparation.normalization import equal_totals, median_of_ratios, median_offsets
from dcut.runtime.arrays import Floats

FEW = 10


def on_controls(table: Table, options: Options) -> tuple[Table, Floats]:
    """The table and its size factors, from the controls that every sample has.

    Logarithms are shifted in the table, and their factors are 1.
    """
    values, linear = table.values[table.controls], is_linear(table.values, options.data_type)
    measured = values > 0 if linear else ~np.isnan(values)
    usable = values[measured.all(axis=1)]
    if not len(usable):
        lacking = measured.sum(axis=0)
        worst = np.array(table.samples, dtype=object)[lacking == lacking.min()]
        raise InputError(
            f"{table.source}: none of the {len(values):,} controls is detected in every sample, so "
            f"they cannot normalise; sample {listing(worst)} has the fewest."
        )
    note = f"Normalisation uses only the {len(usable):,} controls detected in every sample."
    if len(usable) < FEW:
        note += " The noise of so few shifts all fold changes together."
    if linear:
        scale = equal_totals if options.normalization == "total" else median_of_ratios
        return table.noting(note), scale(usable)
    shifted = replace(table, values=without_offsets(table.values, median_offsets(usable)))
    return shifted.noting(note), np.ones(len(table.samples))
