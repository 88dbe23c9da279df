"""Small experiments drawn from real contrasts with many replicates.

`real` keeps the groups, and takes each feature's direction from the samples left out.
`transplanted20` splits one group at random, and thins the study's own fold changes into the 20% of
features with the largest |t|; the others are exactly unchanged. `none` changes nothing.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from dcut.preparation.normalization import median_of_ratios
from dcut.runtime.arrays import Bools, Floats, Ints

from dcut_benchmark.fdr.cohorts import read_dataset, some_features
from dcut_benchmark.fdr.plan import PAIRS
from dcut_benchmark.fdr.thinning import Setting, Trial, thinned

FEATURES = 12_000


@dataclass(frozen=True)
class RealContrast:
    """Features × samples as counts and as normalised logs, each sample's group, and its pair."""

    counts: Floats
    logs: Floats
    ids: list[str]
    labels: Bools
    pairs: Ints | None

    def differences(self, samples: Bools) -> Floats:
        """Each feature's difference of mean logs among these samples."""
        first, second = (self.logs[:, samples & (self.labels == group)] for group in (False, True))
        return np.asarray(second.mean(axis=1) - first.mean(axis=1))

    def strongest(self, share: float) -> Floats:
        """The whole study's differences for the share with the largest |Welch's t|, else 0."""
        changes = self.differences(np.ones(len(self.labels), bool))
        groups = (self.logs[:, self.labels == group] for group in (False, True))
        errors = np.sqrt(sum(part.var(axis=1, ddof=1) / part.shape[1] for part in groups))
        changes[np.argsort(-np.abs(changes / errors))[round(share * len(changes)) :]] = 0
        return changes


@cache
def load_contrast(data: Path, name: str) -> RealContrast:
    """Up to 12,000 random features, of those with 10 reads in half of the samples."""
    table, sheet = read_dataset(data, name)
    table = some_features(table, FEATURES, counts=True)
    counts = table.to_numpy(float)
    return RealContrast(
        counts=counts,
        logs=np.log(counts / median_of_ratios(counts) + 0.5),
        ids=list(table.index),
        labels=(sheet["condition"] == sheet["condition"].max()).to_numpy(),
        pairs=pd.factorize(sheet[PAIRS[name]])[0] if name in PAIRS else None,
    )


def draw_from_contrast(
    contrast: RealContrast, setting: Setting, random: np.random.Generator
) -> Trial:
    """With blocks, `real` draws the study's own pairs; the other signals pair samples at random."""
    labels, blocks = setting.design()
    groups = [np.flatnonzero(contrast.labels == group) for group in (False, True)]
    if setting.signal == "real":
        if setting.blocks > 1 and contrast.pairs is not None:
            pairs = random.choice(contrast.pairs.max() + 1, setting.blocks, replace=False)
            drawn = [g[contrast.pairs[g] == pair][0] for g in groups for pair in pairs]
        else:
            sizes = zip(groups, (setting.reference, setting.treated), strict=True)
            drawn = [at for g, size in sizes for at in random.choice(g, size, replace=False)]
        truth = contrast.differences(~np.isin(np.arange(len(contrast.labels)), drawn))
        counts = contrast.counts[:, drawn]
    else:
        large = [group for group in groups if len(group) >= len(labels)]
        samples = random.choice(large[random.integers(len(large))], len(labels), replace=False)
        percent = 0 if setting.signal == "none" else setting.signal.removeprefix("transplanted")
        truth = contrast.strongest(int(percent) / 100)
        counts = thinned(contrast.counts[:, samples], np.outer(truth, labels), random)
    return Trial(counts, contrast.ids, labels, blocks, np.sign(truth).astype(np.int64), "counts")
