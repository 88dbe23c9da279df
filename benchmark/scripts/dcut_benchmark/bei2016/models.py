"""Each gene's two fitted distributions: how well they match its histogram, and draws from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from dcut.runtime.arrays import Bools, Floats, Ints
from scipy.special import betainc, ndtr, ndtri

from dcut_benchmark.bei2016.records import Arrays

BINS = 20


@dataclass(frozen=True)
class Models(Arrays):
    """`counts` is genes × samples, and `mixtures` genes × (weight, mean, sd) × components.

    A gene's negative binomial has its mean count and its dispersion; `prior` is the centre and the
    precision under which that was estimated.
    """

    counts: Floats
    dispersions: Floats
    prior: Floats
    mixtures: Floats

    @cached_property
    def components(self) -> Ints:
        return np.asarray(np.count_nonzero(self.mixtures[:, 0], axis=1))

    @cached_property
    def edges(self) -> Floats:
        """Genes × 21: the smallest whole count of each of 20 equal bins, and the largest + 1."""
        low, high = self.counts.min(axis=1), self.counts.max(axis=1)
        edges: Floats = np.ceil(np.linspace(low, high, BINS + 1, axis=1))
        edges[:, -1] += 1
        return edges

    def histograms(self) -> Floats:
        """(Observed, negative binomial, mixture) × genes × bins: the share of samples in each."""
        edges, size = self.edges, 1 / self.dispersions[:, None]
        observed = (self.counts[:, None] < edges[:, :, None]).mean(axis=2)
        success = size / (size + self.counts.mean(axis=1, keepdims=True))
        binomial = np.where(edges > 0, betainc(size, np.maximum(edges, 1), success), 0)
        weights, means, sds = self.mixtures.transpose(1, 0, 2)[:, :, None]
        mixture = (weights * ndtr((np.maximum(edges - 0.5, 0)[:, :, None] - means) / sds)).sum(2)
        mixture /= (weights * ndtr(means / sds)).sum(axis=2)
        return np.diff([observed, binomial, mixture])

    @cached_property
    def correlations(self) -> Floats:
        """(Negative binomial, mixture) × genes: Pearson's r with the observed histogram."""
        centred = self.histograms()
        centred -= centred.mean(axis=2, keepdims=True)
        centred /= np.linalg.norm(centred, axis=2, keepdims=True)
        return np.asarray((centred[0] * centred[1:]).sum(axis=2))

    @cached_property
    def mixture_like(self) -> Bools:
        return np.asarray(self.correlations[1] > self.correlations[0])

    def draw(self, genes: Ints, mixed: Bools, samples: int, random: np.random.Generator) -> Floats:
        """Unrounded values of `genes`: from the mixture, truncated at 0, where `mixed`."""
        values = np.empty((len(genes), samples))
        plain = genes[~mixed]
        size, means = 1 / self.dispersions[plain, None], self.counts.mean(axis=1)[plain, None]
        values[~mixed] = random.negative_binomial(size, size / (size + means), values[~mixed].shape)

        weights, centres, sds = self.mixtures[genes[mixed]].transpose(1, 0, 2)
        positive = ndtr(centres / sds)
        limits = np.cumsum(weights * positive, axis=1)
        choice, quantile = 1 - random.random((2, len(weights), samples))
        part = (choice[:, :, None] * limits[:, None, -1:] > limits[:, None]).sum(axis=2)
        centres, sds, positive = (np.take_along_axis(x, part, 1) for x in (centres, sds, positive))
        values[mixed] = np.maximum(centres - sds * ndtri(quantile * positive), 0)
        return values
