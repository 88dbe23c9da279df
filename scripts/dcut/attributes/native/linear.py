"""Ordinary least squares for every feature: the common part of the t statistics."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dcut.attributes.native.design import least_squares
from dcut.attributes.native.moderation import moderate
from dcut.attributes.native.simd import to_packs
from dcut.attributes.tool_fit import ToolFit
from dcut.design import Design, Labelling
from dcut.runtime.arrays import Floats

ROUNDING = 1e-26  # a variance this far below the squared effect is a rounding error of 0


class LeastSquares(NamedTuple):
    """The standard error of an effect is √(variance / information)."""

    effects: Floats
    variances: Floats
    information: Floats | float
    df: int

    def moderated_t(self) -> Floats:
        """effect / standard error, with the variance moderated across features."""
        variances = moderate(self.variances, self.df).variances
        return ratio(self.effects, np.sqrt(variances / self.information))


Fitter = Callable[[Labelling], LeastSquares]


def linear_model(deviations: Floats, design: Design) -> Fitter:
    """Fits value ~ nuisance + labelling, for values from which the nuisance has been removed."""
    features, df, packed = len(deviations), design.residual_df(), to_packs(deviations)

    def fit(labels: Labelling) -> LeastSquares:
        contrast = design.without_nuisance(labels)
        effects, squares = (part.ravel()[:features] for part in least_squares(packed, contrast))
        squares[squares < ROUNDING * effects**2] = 0
        return LeastSquares(effects, squares / df, float(np.square(contrast).sum()), df)

    return fit


def tool_fit(model: Fitter, design: Design) -> ToolFit:
    """The moderated fit of the true labelling; swapping the groups flips its sign exactly."""
    swap = design.tested.dtype == bool and design.tested[0]
    effects, variances, information, df = model(
        np.logical_not(design.tested) if swap else design.tested
    )
    prior_df, _, moderated = moderate(variances, df)
    total_df = min(df + prior_df, df * len(effects))  # the pooled df at most, as in limma
    information = np.broadcast_to(information, effects.shape)
    return ToolFit(-effects if swap else effects, information, variances, moderated, df, total_df)


def ratio(effects: Floats, errors: Floats) -> Floats:
    """effect / error, and NaN where the error is 0."""
    return effects / np.where(errors > 0, errors, np.nan)
