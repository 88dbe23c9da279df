"""The distinct expression profiles of an experiment, and their correlations."""

from dataclasses import dataclass

import numpy as np

from dcut.design import Design, Labelling
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.jit import kernel

RESOLUTION_BITS = 42
"""|r| is rounded to multiples of 2⁻⁴², so that correlations which are equal in theory are tied."""


@dataclass(frozen=True)
class Profiles:
    """The profiles that vary, in an order that does not depend on that of the features.

    Attributes
    ----------
    directions
        Samples × profiles; the dot product of two columns is their correlation.
    copies
        How many features have each profile.
    features
        One feature that has each profile.
    of_feature
        Each feature's profile, or −1 if it does not vary.
    """

    directions: Floats
    copies: Ints
    features: Ints
    of_feature: Ints

    def neighbours(self, target: int) -> tuple[Floats, Ints, Floats, Ints]:
        """The other features by ascending |r|: |r|, their profile, r by profile, and their copies.

        Features with the target's own profile are among them, at r = 1.
        """
        # One integer holds |r| and the profile, as sorting is several times faster than argsort.
        shift = len(self.copies).bit_length()
        scale = 2.0 ** min(RESOLUTION_BITS, 62 - shift)
        r, keys = _correlate(self.directions, target, scale, shift)
        keys.sort()
        x, source, copies = _unpack(keys, self.copies, target, scale, shift)
        return x, source, r, copies


def distinct_profiles(values: Floats, design: Design, labels: Labelling | None = None) -> Profiles:
    """Profiles of features × samples once the blocks, and the labels if given, are fitted out."""
    order = np.lexsort(values.T)
    new = np.r_[True, (np.diff(values[order], axis=0) != 0).any(axis=1)]
    features, group = order[new], np.cumsum(new) - 1

    residuals = design.without_nuisance(values[features])
    if labels is not None:
        contrast = design.without_nuisance(np.where(labels, 1.0, -1.0))
        residuals -= (residuals * contrast).sum(axis=1)[:, None] * contrast / (contrast**2).sum()
    norms = np.linalg.norm(residuals, axis=1)
    varies = norms > 1e-12 * np.linalg.norm(values[features], axis=1)

    of_feature = np.empty(len(values), np.int64)
    of_feature[order] = np.where(varies, np.cumsum(varies) - 1, -1)[group]
    directions = np.ascontiguousarray((residuals[varies] / norms[varies, None]).T)
    return Profiles(directions, np.bincount(group)[varies], features[varies], of_feature)


@kernel
def _correlate(directions: Floats, target: int, scale: float, shift: int) -> tuple[Floats, Ints]:
    r = np.zeros(directions.shape[1])
    for sample in range(len(directions)):
        factor = directions[sample, target]
        for other in range(len(r)):
            r[other] += factor * directions[sample, other]
    keys = np.empty(len(r), np.int64)
    for other in range(len(r)):
        keys[other] = int(abs(r[other]) * scale + 0.5) << shift | other
    return r, keys


@kernel
def _unpack(
    keys: Ints, copies: Ints, target: int, scale: float, shift: int
) -> tuple[Floats, Ints, Ints]:
    x, source, others = np.empty(len(keys)), np.empty_like(keys), np.empty_like(keys)
    count, mask, step = np.uint64(0), (1 << shift) - 1, 1 / scale
    for key in keys:
        x[count], source[count] = (key >> shift) * step, key & mask
        others[count] = copies[np.uint64(key & mask)] - (key & mask == target)
        count += np.uint64(others[count] > 0)
    return x[:count], source[:count], others[:count]
