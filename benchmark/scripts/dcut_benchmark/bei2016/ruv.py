"""A reimplementation of RUVg (Risso, Ngai, Speed & Dudoit 2014)."""

import numpy as np
from dcut.errors import InputError
from dcut.runtime.arrays import Bools, Floats

SMALLEST_SINGULAR_VALUE = 1e-8


def ruvg(counts: Floats, controls: Bools, *, k: int, drop: int) -> Floats:
    """Counts (features × samples) without the unwanted factors `drop` + 1 to `k`, as in RUVSeq.

    So dropping the first factor and keeping the next six is k=7, drop=1. With Y = log(count + 1),
    the factors W are singular vectors of the controls' Y, each feature centred. The result is
    exp(Y − YWWᵀ) − 1, rounded and at least 0.
    """
    counts, controls = np.asarray(counts, float), np.asarray(controls)
    if not 0 <= drop < k:
        raise InputError(f"RUVg needs 0 ≤ drop < k, but drop is {drop} and k is {k}.")
    if controls.dtype != bool or controls.shape != counts.shape[:1] or not controls.any():
        raise InputError("RUVg needs True or False for each feature, and at least one control.")
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise InputError("RUVg needs counts, none negative or missing.")
    logs = np.log1p(counts)
    centred = logs[controls] - logs[controls].mean(axis=1, keepdims=True)
    _, strengths, directions = np.linalg.svd(centred, full_matrices=False)
    factors = directions[strengths > SMALLEST_SINGULAR_VALUE][drop:k]
    if len(factors) == 0:
        raise InputError(f"RUVg has no factor to remove: the controls hold at most {drop}.")
    cleaned: Floats = np.rint(np.expm1(logs - logs @ factors.T @ factors).clip(0))
    return cleaned
