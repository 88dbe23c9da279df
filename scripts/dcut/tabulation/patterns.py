"""The calls of a joint test, grouped by the shape of their profiles."""

import numpy as np

from dcut.runtime.arrays import Floats, Ints

MOST_PATTERNS = 6
CALLS_PER_PATTERN = 10
ROUNDS = 30


def patterns(profiles: Floats) -> Ints:
    """Number features × coefficients from 1, the commonest pattern first; give the strongest first.

    This is k-means on the profiles with the reference's 0, centred and scaled to one length. It
    starts from the strongest feature, and adds the one that is least like all starts so far.
    """
    if not len(profiles):
        return np.zeros(0, np.int64)
    shapes = np.pad(profiles, ((0, 0), (1, 0)))
    shapes -= shapes.mean(axis=1, keepdims=True)
    shapes /= np.maximum(np.linalg.norm(shapes, axis=1, keepdims=True), 1e-300)
    centres = shapes[:1]
    for _ in range(min(MOST_PATTERNS - 1, 1 + len(shapes) // CALLS_PER_PATTERN)):
        centres = np.vstack([centres, shapes[(shapes @ centres.T).max(axis=1).argmin()]])
    for _ in range(ROUNDS):
        # Rounded, so that equal centres tie, and the first takes all.
        members = (shapes @ centres.T).round(9).argmax(axis=1)
        centres = np.eye(len(centres))[members].T @ shapes
        centres /= np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-300)
    order = np.argsort(-np.bincount(members), kind="stable")
    return np.asarray(np.argsort(order)[members] + 1)
