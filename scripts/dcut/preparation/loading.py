"""Samples of logarithms differ by a constant where more of one was loaded or sequenced."""

import numpy as np

from dcut.preparation.effects import observed_means
from dcut.runtime.arrays import Floats

FEWEST_FEATURES = 50  # a smaller panel may well change as a whole
LEAST_SHIFT = 0.1  # log2; normalised tables differ by less
ERRORS = 4
SWEEPS = 4  # a mean with gaps depends on the offsets of the samples that it has
MEDIAN_ERROR = 1.86  # a median's standard error over MAD / √n, for normal values


def log_offsets(logs: Floats, *, total: bool = False) -> tuple[Floats, Floats]:
    """Each sample's median difference from the features' means, and its standard error.

    With `total`, the offsets equalise the sums of 2^x. A sample without a value has the offset 0.
    """
    offsets, errors = np.zeros(logs.shape[1]), np.full(logs.shape[1], np.inf)
    values = _best_measured(logs)
    if not (present := ~np.isnan(values).all(axis=0)).any():
        return offsets, errors
    values = values[:, present]
    if total:  # sorted, so that the order of the rows changes no bit
        found = np.log2(observed_means(np.sort(np.exp2(values.T)).copy(order="C"))[0])
    else:
        found = np.zeros(values.shape[1])
        for _ in range(SWEEPS if np.isnan(values).any() else 1):
            differences = values - observed_means(values - found)[0][:, None]
            found = np.nanmedian(differences, axis=0)
        if len(values) >= FEWEST_FEATURES:
            spread = np.nanmedian(np.abs(differences - found), axis=0)
            errors[present] = MEDIAN_ERROR * spread / np.sqrt(len(values))
    offsets[present] = found - found.mean()
    return offsets, errors


def are_shifted(offsets: Floats, errors: Floats) -> bool:
    """Whether the samples differ by enough to matter, and by more than chance."""
    return bool(np.ptp(offsets) > LEAST_SHIFT and (np.abs(offsets) > ERRORS * errors).any())


def without_offsets(logs: Floats, offsets: Floats) -> Floats:
    """The values less the offsets; above a floor f, log2((2^x − 2^f) / 2^offset + 2^f).

    That is log2(count / size factor + 1) for log2(count + 1): a zero stays a zero. A feature that
    is the same in every sample was not measured, and stays as it is.
    """
    floor = _floor(logs)
    shifted = logs - offsets
    if floor > -np.inf:
        shifted = floor + np.log2((np.exp2(logs - floor) - 1) / np.exp2(offsets) + 1)
    return np.asarray(np.where((np.ptp(logs, axis=1) == 0)[:, None], logs, shifted))


def _best_measured(logs: Floats) -> Floats:
    """The varying features with the fewest gaps or values at the floor, both given as NaN.

    Where there is a floor, they are the higher half of those, which it does not compress.
    """
    floor = _floor(logs)
    usable = np.where(logs > floor, logs, np.nan)
    usable = usable[np.fmax.reduce(usable, axis=1) > np.fmin.reduce(usable, axis=1)]
    if not len(usable):
        return logs[:0]
    means, seen = observed_means(usable)
    chosen = seen >= np.sort(seen)[-FEWEST_FEATURES:][0]
    if floor > -np.inf:
        chosen &= means >= min(
            np.median(means[chosen]), np.sort(means[chosen])[-FEWEST_FEATURES:][0]
        )
    return np.asarray(usable[chosen])


def _floor(logs: Floats) -> float:
    """The lowest value if it stands for nothing detected, as its many repeats show; else −∞."""
    lowest = float(np.nanmin(logs))
    return lowest if np.count_nonzero(logs == lowest) > logs.shape[1] else -np.inf
