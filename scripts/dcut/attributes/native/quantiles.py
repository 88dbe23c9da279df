"""Medians for the inner loops: one selection each, several times faster than `numpy.median`."""

import numpy as np

from dcut.runtime.arrays import Floats

MAD_TO_SD = 1.4826


def median(values: Floats) -> float:
    """The median of at least one value, none of them NaN."""
    middle = len(values) // 2
    parted = np.partition(values, middle)
    return float(
        parted[middle] if len(values) % 2 else (parted[:middle].max() + parted[middle]) / 2
    )


def mad(values: Floats) -> float:
    """The median absolute deviation, scaled to estimate a normal standard deviation."""
    return MAD_TO_SD * median(np.abs(values - median(values)))
