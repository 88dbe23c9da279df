"""Library sizes by the trimmed mean of M-values (Robinson & Oshlack 2010).

The choice of the reference sample and the ranks' ties follow edgeR's `calcNormFactors`.
"""

import math
from functools import partial

import numpy as np

from dcut.runtime.arrays import Bools, Floats
from dcut.runtime.jit import kernel
from dcut.runtime.threads import thread_map

RATIO_TRIM = 0.3
ABUNDANCE_TRIM = 0.05


def tmm_library_sizes(counts: Floats, cores: int = 1) -> Floats:
    """Each sample's total times its TMM factor; the factors multiply to 1.

    The reference is the sample whose upper quartile, as a share of its total, is nearest the mean.
    Where most upper quartiles are 0, it is the sample with the largest sum of square roots.
    """
    samples = np.ascontiguousarray(counts[counts.any(axis=1)].T)
    totals = samples.sum(axis=1)
    quartiles = np.quantile(samples, 0.75, axis=1) / totals
    if np.median(quartiles) > 0:
        reference = np.argmin(np.abs(quartiles - quartiles.mean()))
    else:
        reference = np.argmax(np.sqrt(samples).sum(axis=1))
    trimmed_mean = partial(_trimmed_mean, reference=samples[reference])
    logs = np.array(list(thread_map(trimmed_mean, samples, cores)))
    sizes: Floats = totals * np.exp2(logs - logs.mean())
    return sizes


def _trimmed_mean(sample: Floats, reference: Floats) -> float:
    """The mean of M, weighted by precision, over the features central in both M and A."""
    ratios, abundances, variances = _compare(sample, reference, sample.sum(), reference.sum())
    if len(ratios) == 0 or np.abs(ratios).max() < 1e-6:
        return 0.0
    kept = _central(ratios, RATIO_TRIM) & _central(abundances, ABUNDANCE_TRIM)
    return float(np.average(ratios[kept], weights=1 / variances[kept])) if kept.any() else 0.0


def _central(values: Floats, trim: float) -> Bools:
    """Which values have a midrank outside the lowest and the highest share `trim`."""
    ordered, cut = np.sort(values), int(len(values) * trim)
    low, high = ordered[cut], ordered[-1 - cut]

    def midrank(value: float) -> float:
        return float(ordered.searchsorted(value) + ordered.searchsorted(value, "right") + 1) / 2

    above = values >= low if midrank(low) >= cut + 1 else values > low
    below = values <= high if midrank(high) <= len(values) - cut else values < high
    central: Bools = above & below
    return central


@kernel
def _compare(
    sample: Floats, reference: Floats, total: float, reference_total: float
) -> tuple[Floats, Floats, Floats]:
    """M, A and the variance of M, for the features seen in both samples.

    A kernel, because it then uses the C library's log2 as R does: NumPy's differs in the last
    bit, which would break ties among the ranks differently.
    """
    m, a, variances = np.empty(len(sample)), np.empty(len(sample)), np.empty(len(sample))
    seen = 0
    for feature in range(len(sample)):
        y, r = sample[feature], reference[feature]
        if y > 0 and r > 0:
            share, reference_share = y / total, r / reference_total
            m[seen] = math.log2(share / reference_share)
            a[seen] = (math.log2(share) + math.log2(reference_share)) / 2
            variances[seen] = (1 - share) / y + (1 - reference_share) / r
            seen += 1
    return m[:seen], a[:seen], variances[:seen]
