"""What scale continuous values are on. No single value decides."""

import numpy as np

from dcut.runtime.arrays import Bools, Floats

LARGE = 50  # above any measurement's log2
ABOVE_PERCENT = 100
RARE = 0.005  # on a linear scale that passes 100, more of the values than this are large
WIDEST_LOGS = 10  # their 99th percentile over their median; abundances spread further

FEWEST_VALUES = 100
INTENSITIES = {0.05: 20, 0.5: 1000}
"""Positive values with at least these quantiles are intensities. Normalised counts, TPM and FPKM
have many small values, and their zeros are measurements."""

SMALL = 5
DETECTED = {0.01: SMALL}
"""Zeros this far below all other values are not on their scale, even if that is logarithmic."""


def are_large(values: Floats) -> bool:
    """Whether too many values are large for logarithms. The commonest may be a code, like 999."""
    large = values[(values > LARGE) | (values < -LARGE)]
    measured = np.count_nonzero(values) - np.count_nonzero(np.isnan(values))
    if len(large) > measured / 2:
        return True
    commonest = np.unique(large, return_counts=True)[1].max(initial=0)
    return bool(len(large) - commonest > RARE * measured)


def are_amounts(values: Floats) -> bool:
    """Whether the values are neither logarithms nor percentages, and so can be added."""
    return bool(np.nanmax(values) > ABOVE_PERCENT and are_large(values))


def are_linear(values: Floats) -> bool:
    """Whether the values are compared by ratios."""
    return bool(np.nanmin(values) >= 0 and are_amounts(values))


def are_logarithms(values: Floats) -> bool:
    """Whether the values are neither large, nor proportions, nor as skewed as abundances."""
    if are_large(values):
        return False
    if np.nanmin(values) < 0:
        return True
    complete = values[(values > 0).all(axis=1)]
    if not complete.size:
        complete = values[values > 0]
    median, top = np.quantile(complete, [0.5, 0.99])
    return bool(1 < top <= WIDEST_LOGS * median)


def strays(values: Floats) -> Bools:
    """The few values beyond 100 among many that are small."""
    found: Bools = (values > ABOVE_PERCENT) | (values < -ABOVE_PERCENT)
    return found & (found.any() and not are_large(values))


def are_intensities(values: Floats, transform: str) -> bool:
    """Whether the values' logarithms are to be tested."""
    return transform == "log2" or (transform == "auto" and _reach(values, INTENSITIES))


def zeros_are_gaps(values: Floats, transform: str) -> bool:
    """Whether 0 means not detected."""
    return are_intensities(values, transform) or (transform == "auto" and _reach(values, DETECTED))


def _reach(values: Floats, least: dict[float, int]) -> bool:
    positive = values[values > 0]
    # Normalised counts trail off towards zero, with more values just above it than at it.
    trailing = 0 < np.count_nonzero(values == 0) <= np.count_nonzero(positive < SMALL)
    if trailing or len(positive) < FEWEST_VALUES or (values < 0).any():
        return False
    return all(np.mean(positive < value) <= share for share, value in least.items())
