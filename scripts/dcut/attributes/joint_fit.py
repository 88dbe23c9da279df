"""Weighted least squares for several tested columns at once. It needs only NumPy."""

import numpy as np

from dcut.design import Design
from dcut.runtime.arrays import Floats

VALUES_AT_ONCE = 2**21


def joint_fit(values: Floats, weights: Floats, design: Design) -> tuple[Floats, Floats]:
    """The tested coefficients × features, and each feature's unscaled covariance of them.

    Each feature's columns, and its values as one more, are centred within the blocks by its own
    weights. The normal equations are then as small as without blocks.
    """
    order = np.argsort(design.absorbed, kind="stable")
    blocks, count = design.absorbed[order], design.tested.shape[1]
    starts = np.flatnonzero(np.diff(blocks, prepend=-1))
    columns = np.hstack([design.columns, design.tested])[order]
    effects, covariances = np.empty((len(values), count)), np.empty((len(values), count, count))
    step = 1 + VALUES_AT_ONCE // columns.size
    for rows in (slice(start, start + step) for start in range(0, len(values), step)):
        w, y = weights[rows][:, order, None], values[rows][:, order, None]
        both = np.concatenate([np.broadcast_to(columns, (len(y), *columns.shape)), y], axis=2)
        means = np.add.reduceat(both * w, starts, axis=1) / np.add.reduceat(w, starts, axis=1)
        both -= means[:, blocks]
        products = both.transpose(0, 2, 1) @ (both * w)
        inverse = np.linalg.inv(products[:, :-1, :-1])[:, -count:]
        effects[rows] = (inverse @ products[:, :-1, -1:])[..., 0]
        covariances[rows] = inverse[..., -count:]
    return effects.T, covariances
