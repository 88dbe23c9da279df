"""Effects shrunk under a prior that is fitted to them (Stephens 2017)."""

import numpy as np

from dcut.runtime.arrays import Floats, Ints

MOST_FITTED = 4000  # features that the prior is fitted to
ROUNDS = 100
SCALING = 0.5  # real changes are larger in noisier features, about as this power of the error
GRID_STEP = 2**0.5  # between the standard deviations of the prior's components
NARROWEST = 0.1  # of a small standard error
PSEUDO_COUNT = 0.1  # features per component, so that a lone large effect is always possible
ROWS_AT_ONCE = 20_000


def shrunk_effects(effects: Floats, errors: Floats) -> Floats:
    """Each effect's posterior mean; NaN where it or its standard error is undefined.

    All features share one prior for effect / error^SCALING.
    """
    units = np.where(errors > 0, errors, np.nan) ** SCALING
    return units * _posterior_means(effects / units, errors / units)


def _posterior_means(effects: Floats, errors: Floats) -> Floats:
    """The prior is a mixture of normal distributions around 0, whose weights are fitted by EM.

    Under the component of variance v, an estimate b with error s is N(0, v + s²), and its posterior
    mean is b·v / (v + s²).
    """
    result = np.full(len(effects), np.nan)
    usable = np.flatnonzero(np.isfinite(effects) & (errors > 0))
    if not len(usable):
        return result
    low = NARROWEST * np.quantile(errors[usable], 0.01)
    steps = np.log(max(2 * np.abs(effects[usable]).max() / low, 1)) / np.log(GRID_STEP)
    variances = (low * GRID_STEP ** np.arange(np.ceil(steps) + 1)) ** 2

    def likelihoods(rows: Ints) -> tuple[Floats, Floats]:
        """Features × components, scaled to a largest of 1; and the total variances."""
        totals = variances + errors[rows, None] ** 2
        logs = -(effects[rows, None] ** 2 / totals + np.log(totals)) / 2
        return np.exp(logs - logs.max(axis=1, keepdims=True)), totals

    fitted = likelihoods(usable[:: len(usable) // MOST_FITTED + 1])[0]
    weights = np.ones(len(variances))
    for _ in range(ROUNDS):
        weights = weights * ((1 / (fitted @ weights)) @ fitted) + PSEUDO_COUNT
    for rows in np.array_split(usable, len(usable) // ROWS_AT_ONCE + 1):
        each, totals = likelihoods(rows)
        result[rows] = effects[rows] * ((each / totals) @ (weights * variances)) / (each @ weights)
    return result
