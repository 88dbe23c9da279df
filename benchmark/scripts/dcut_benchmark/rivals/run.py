"""Runs one rival on one table of counts."""

from importlib import import_module

import numpy as np
from dcut.errors import InputError
from dcut.runtime.arrays import Bools, Floats

from dcut_benchmark.rivals.bridge import call_tool, require_packages
from dcut_benchmark.rivals.errors import RivalFailedError, RivalUnavailableError
from dcut_benchmark.rivals.registry import RIVALS


def run_rival(name: str, counts: Floats, labels: Bools, seed: int) -> Floats:
    """For each feature, the smallest target FDR at which the method calls it; NaN if it drops it.

    `counts` is features × samples, and `labels` is True for one of the two groups. Raises
    `RivalUnavailableError` if the method cannot be run here, and `RivalFailedError` if it stops.
    """
    if name not in RIVALS:
        raise InputError(f"Unknown rival {name!r}. Choose from {', '.join(RIVALS)}.")
    rival = RIVALS[name]
    counts, labels = np.asarray(counts, float), np.asarray(labels, bool)
    _check(counts, labels)
    if rival.obstacle:
        raise RivalUnavailableError(f"{rival.label} is not run: {rival.obstacle}.")
    if rival.reimplemented:
        levels: Floats = import_module(f"{__package__}.{name}").fdr_levels(counts, labels, seed)
    else:
        require_packages(rival.label, rival.packages)
        levels = call_tool("rivals", name, seed, counts, labels)
    if np.isnan(levels).all():
        raise RivalFailedError(f"{rival.label} gave no result for any feature.")
    return levels


def _check(counts: Floats, labels: Bools) -> None:
    if counts.ndim != 2 or labels.shape != counts.shape[1:]:
        raise InputError(f"Counts of shape {counts.shape} need one label for each column.")
    if min(labels.sum(), (~labels).sum()) < 2:
        raise InputError("The rivals need at least two samples in each group.")
    if not (np.isfinite(counts) & (counts >= 0) & (counts == np.rint(counts))).all():
        raise InputError("The rivals need counts: whole numbers, none negative or missing.")
    if not counts.any(axis=0).all():
        raise InputError("The rivals need at least one read in every sample.")
