"""Simulated tag libraries in the shape of GSE10782: 4 v 4, about 200,000 distinct tags each.

                      simulated, seed 0    GSE10782
    tags                        841,920     844,316
    kept at k = 1.65             73,423      64,787
    kept at k = 2                59,828      48,939
    kept at k = 3                22,509      20,694
    kept at k = 4                 9,278      12,098

The two kinds of tags leave a dip near a range of 5 in Figure 2b, which the paper's data lack.
"""

from dataclasses import dataclass

import numpy as np
from dcut.runtime.arrays import Bools, Floats, Ints

TRANSCRIPT_TAGS = 85_000
RARE_TAGS = 4_200_000
MODULES = 100
CHANGED_SHARE = 0.5
DEPTHS = np.array([1.1, 1.3, 0.9, 0.6, 1.0, 1.4, 1.15, 0.55])


@dataclass(frozen=True)
class Libraries:
    """`counts` is tags × samples; `truth` is +1 or −1 for tags that go up or down, else 0."""

    counts: Floats
    labels: Bools
    truth: Ints


def simulate_libraries(seed: int, signal: bool = True, size: float = 1.0) -> Libraries:
    """Poisson counts of the tags seen in at least one library; `size` scales the number of tags.

    The mean of the transcript tag of rank i is 48,000 / i^0.8. It varies between samples by a
    log-normal factor of its own (sd 0.3) and by its module's (sd 0.3, loading of either sign).
    Rare tags, as sequencing errors are, have means below 1 on a flatter power law. In a tenth of
    the modules, half of the tags change by a factor of 1.5 to 3, up or down as they load.
    """
    random = np.random.default_rng(seed)
    tags, rare = int(size * TRANSCRIPT_TAGS), int(size * RARE_TAGS)
    labels = np.arange(len(DEPTHS)) >= len(DEPTHS) // 2
    depths = random.permutation(DEPTHS)

    module, loading = random.integers(MODULES, size=tags), random.choice([-1, 1], tags)
    truth = loading * ((module < MODULES // 10) & (random.random(tags) < CHANGED_SHARE * signal))
    logs = loading[:, None] * random.normal(0, 0.3, (MODULES, len(labels)))[module]
    logs += random.normal(0, 0.3, logs.shape)
    logs += np.outer(truth * np.log(random.uniform(1.5, 3, tags)), labels - 0.5)
    means = 48_000 * (np.arange(1, tags + 1) / size) ** -0.8
    transcripts = random.poisson(means[:, None] * np.exp(logs) * depths)

    rare_means = 0.02 * (np.arange(1, rare + 1) / rare) ** -0.2
    errors = np.column_stack([random.poisson(rare_means * d).astype(np.int8) for d in depths])
    counts = np.vstack([transcripts, errors[errors.any(axis=1)]]).astype(float)
    truth = np.pad(truth, (0, len(counts) - tags))
    seen = counts.any(axis=1)
    return Libraries(counts[seen], labels, truth[seen])
