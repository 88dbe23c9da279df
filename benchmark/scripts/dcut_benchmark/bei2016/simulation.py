"""The paper's simulation: independent genes, each from the model that fits a real gene better.

Genes below 10 reads in more than half of the samples are dropped. Each other gene gets a negative
binomial, fitted as by DESeq2, and a Gaussian mixture of 1 to 3 components, chosen by BIC; a fit in
which a component shrinks onto one value is discarded. The model that correlates better with the
gene's 20-bin histogram is drawn from.

The paper takes σ from "two N-sample groups", with N the total. That is taken literally here, as 500
random splits into groups twice the simulated size; `sigma_scale: 1` is the other reading.
"""

import numpy as np
from dcut.errors import InputError
from dcut.runtime.arrays import Floats, Ints

from dcut_benchmark.bei2016.models import Models
from dcut_benchmark.bei2016.settings import Setting
from dcut_benchmark.fdr.thinning import Trial

SIGMAS = 4.5
SPLITS = 500
FACTORS = (1.5, 3.0)


class Simulation:
    """Draws the runs of one setting. If more `genes` are wanted than there are models, the models
    are used in turn; `kinds` is 0 for a negative binomial gene, else its number of components.
    The real groups that give σ are `sigma_scale` times the size of the simulated ones.
    """

    def __init__(self, models: Models, setting: Setting, genes: int, sigma_scale: int) -> None:
        self.models, self.setting = models, setting
        self.genes: Ints = np.resize(
            np.random.default_rng(0).permutation(len(models.counts)), genes
        )
        self.mixed = models.mixture_like[self.genes]
        self.kinds: Ints = self.mixed * models.components[self.genes]
        self.limits = SIGMAS * fold_change_sd(models.counts, sigma_scale * setting.size)[self.genes]

    def draw(self, seed: int) -> Trial:
        """Draw each gene until its |log fold change| is at most 4.5σ. Then multiply the second
        group of the genes that go up, and divide that of those that go down, by 1.5 to 3."""
        random, size = np.random.default_rng(seed), self.setting.size
        values, again = np.empty((len(self.genes), 2 * size)), np.arange(len(self.genes))
        while len(again):
            values[again] = self.models.draw(self.genes[again], self.mixed[again], 2 * size, random)
            again = again[np.abs(log_fold_changes(values[again])) > self.limits[again]]

        up, down = self.setting.changes
        truth = random.permutation(np.repeat([1, -1, 0], [up, down, len(values) - up - down]))
        values[:, size:] *= (random.uniform(*FACTORS, len(values)) ** truth)[:, None]
        return two_groups(np.rint(values), truth)


def two_groups(counts: Floats, truth: Ints) -> Trial:
    """The trial whose second half of the samples is the treated group."""
    features, samples = counts.shape
    ids, labels = list(map(str, range(features))), np.arange(samples) >= samples // 2
    return Trial(counts, ids, labels, np.zeros(samples, np.int64), truth, "counts")


def log_fold_changes(values: Floats) -> Floats:
    """log((mean of the second half + 0.5) / (mean of the first half + 0.5)) of each row."""
    first, second = (half.mean(axis=1) + 0.5 for half in np.hsplit(values, 2))
    return np.asarray(np.log(second / first))


def fold_change_sd(counts: Floats, size: int) -> Floats:
    """Each gene's σ: the sd of its log fold change between two random groups of `size` samples."""
    if 2 * size > counts.shape[1]:
        raise InputError(f"σ of groups of {size} takes a cohort of at least {2 * size} samples.")
    random = np.random.default_rng(0)
    draws = (random.choice(counts.shape[1], 2 * size, replace=False) for _ in range(SPLITS))
    return np.asarray(np.std([log_fold_changes(counts[:, samples]) for samples in draws], axis=0))
