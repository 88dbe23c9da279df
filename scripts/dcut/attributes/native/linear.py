"""Ordinary least squares for every feature: the common part of the t statistics."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dcut.arrays import Bools, Floats, Ints
from dcut.attributes.native.design import contrast_of, least_squares
from dcut.attributes.native.simd import to_packs
from dcut.experiment import residual_df

ROUNDING = 1e-26  # a variance this far below the squared effect is a rounding error of 0


class Fit(NamedTuple):
    """The standard error of an effect is √(variance / information)."""

    effects: Floats
    variances: Floats
    information: float
    df: int


def linear_model(deviations: Floats, blocks: Ints) -> Callable[[Bools], Fit]:
    """A function from labels to the fit of value ~ block + group, for values centred in blocks."""
    features, df, packed = len(deviations), residual_df(blocks), to_packs(deviations)

    def fit(labels: Bools) -> Fit:
        contrast = contrast_of(labels, blocks)
        effects, squares = (part.ravel()[:features] for part in least_squares(packed, contrast))
        squares[squares < ROUNDING * effects**2] = 0
        return Fit(effects, squares / df, float(np.square(contrast).sum()), df)

    return fit


def ratio(effects: Floats, errors: Floats) -> Floats:
    """effect / error, and NaN where the error is 0."""
    return effects / np.where(errors > 0, errors, np.nan)
