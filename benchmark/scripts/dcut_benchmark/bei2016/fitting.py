"""Real counts become gene models, and a bootstrap tests which kind of model they need."""

from pathlib import Path

import numpy as np
import pandas as pd
from dcut.preparation.normalization import median_of_ratios
from dcut.runtime.arrays import Floats, Ints

from dcut_benchmark.bei2016.mixtures import fit_mixtures
from dcut_benchmark.bei2016.models import Models
from dcut_benchmark.bei2016.negative_binomial import dispersion_prior, dispersions
from dcut_benchmark.fdr.cohorts import read_dataset

LOW_COUNT = 10


def fit_models(counts: Floats, prior: Floats | None = None) -> Models:
    """Both models of every row of whole counts. The prior is estimated unless it is given."""
    prior = np.column_stack(dispersion_prior(counts)) if prior is None else prior
    mixtures = fit_mixtures(np.ascontiguousarray(counts))
    return Models(counts, dispersions(counts, *prior.T), prior, mixtures)


def fit_cohort(folder: Path, *, normalise: bool) -> Models:
    """The models of the genes that are not below 10 reads in more than half of the samples."""
    counts = read_dataset(folder.parent, folder.name)[0].to_numpy(float)
    counts = counts[(counts < LOW_COUNT).mean(axis=1) <= 0.5]
    return fit_models(np.rint(counts / median_of_ratios(counts)) if normalise else counts)


def bootstrap(models: Models, genes: Ints, datasets: int, seed: int) -> pd.DataFrame:
    """Per gene, the p-value of the mixture's lead in correlation if the gene is negative binomial,
    and that of the negative binomial's lead if it is its mixture.

    Both models are fitted again to each of `datasets` draws: p = (1 + as large) / (1 + datasets).
    """
    rows = []
    for gene in genes.tolist():
        random, copies = np.random.default_rng([seed, gene]), np.full(datasets, gene)
        row = {"gene": gene, "components": models.components[gene]}
        for name, sign in (("p_not_nb", 1), ("p_not_mixture", -1)):
            drawn = models.draw(copies, np.full(datasets, sign < 0), models.counts.shape[1], random)
            leads = np.diff(fit_models(np.rint(drawn), models.prior[copies]).correlations, axis=0)
            observed = np.diff(models.correlations[:, gene])
            row[name] = (1 + np.sum(sign * leads >= sign * observed)) / (1 + datasets)
        rows.append(row)
    return pd.DataFrame(rows)


def bootstrap_genes(models: Models, wanted: int, part: int, parts: int, seed: int) -> Ints:
    """One of `parts` shares of a random `wanted` genes; of all genes, if there are no more."""
    return np.random.default_rng(seed).permutation(len(models.counts))[:wanted][part::parts]
