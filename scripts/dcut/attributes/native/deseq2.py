"""DESeq2's Wald statistic (Love, Huber & Anders 2014), without replacement of outliers.

Where the paper leaves a choice open, it is made as in DESeq2, so that the two agree:

- The moment estimate is the lower of two, with and without the model.
- The dispersion's means come from a linear fit if there is one coefficient per kind of sample.
- Means are at least 0.5. Dispersions lie between 1e-8 and the larger of 10 and the number of
  samples, and count for the trend above 1e-6.
- At 3 or fewer degrees of freedom, the prior's variance is at most 8 and matched on bins of 0.5.
- The fallback trend is a local regression with locfit's span and degree.
"""

from collections.abc import Callable

import numpy as np

from dcut.attributes.native.design import antisymmetric, cells
from dcut.attributes.native.nb_dispersion import SMALLEST_DISPERSION, posterior_modes
from dcut.attributes.native.nb_means import glm_fit, linear_fit
from dcut.attributes.native.nb_prior import INFORMATIVE, dispersion_trend, prior_variance
from dcut.attributes.native.quantiles import mad
from dcut.attributes.native.simd import to_lanes, to_packs
from dcut.attributes.scales import deseq2_counts
from dcut.attributes.table import Statistic
from dcut.design import Design, Labelling
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats

OUTLIER_SDS = 2


def prepare(experiment: Experiment) -> Statistic:
    """The Wald statistic of `model`."""
    fit = model(experiment)
    return antisymmetric(lambda labels: fit(labels)[0])


def model(experiment: Experiment) -> Callable[[Labelling], Floats]:
    """Two rows for a labelling: effect / standard error, and the log2 effect.

    A moment estimate of each gene's dispersion gives means, and those the gene-wise estimate.
    That is shrunk towards a trend, unless far above it, and the means are fitted again.
    """
    counts, factors, design = deseq2_counts(experiment), experiment.size_factors, experiment.design
    normalized = experiment.normalized()
    depths, variances = normalized.mean(axis=1), normalized.var(axis=1, ddof=1)
    del normalized
    # Genes of similar depth need similar numbers of iterations, so they share packs.
    rows = np.argsort(depths)[np.count_nonzero(depths == 0) :]
    depths, packed, df = depths[rows], to_packs(counts[rows]), design.residual_df()
    ungrouped = (variances[rows] - depths * np.mean(1 / factors)) / depths**2
    largest = max(10.0, len(factors))  # DESeq2's bound on a dispersion

    def fitted(labels: Labelling) -> Floats:
        layout, means = cells(labels, design), np.empty_like(packed)

        def refit_means(dispersions: Floats) -> Floats:
            scores = glm_fit(packed, factors, *layout, to_lanes(dispersions, 1.0), means)
            return scores.reshape(2, -1)[:, : len(rows)]

        def modes(centres: Floats, precision: float) -> Floats:
            lanes = to_lanes(centres, SMALLEST_DISPERSION)
            found = posterior_modes(packed, means, *layout, lanes, precision, largest)
            return found.ravel()[: len(rows)]

        grouped = linear_fit(packed, factors, *layout, means).ravel()[: len(rows)] / df
        moments = np.clip(np.minimum(grouped, ungrouped), SMALLEST_DISPERSION, largest)
        if not _saturated(labels, design):  # else the linear fit's means serve
            refit_means(moments)
        dispersions = modes(moments, 0.0)
        if (trend := dispersion_trend(depths, dispersions)) is not None:
            residuals = np.log(dispersions / trend)
            informative = residuals[dispersions > INFORMATIVE]
            sd = mad(informative)
            shrunk = modes(trend, 1 / prior_variance(informative, sd**2, df))
            dispersions = np.where(residuals > OUTLIER_SDS * sd, dispersions, shrunk)
        result = np.full((2, len(counts)), np.nan)
        result[:, rows] = refit_means(dispersions) / [[1], [np.log(2)]]
        return result

    return fitted


def _saturated(labels: Labelling, design: Design) -> bool:
    """Whether the model has as many coefficients as kinds of samples."""
    kinds = np.column_stack([design.absorbed, design.columns, labels])
    return len(set(map(tuple, kinds.tolist()))) == len(labels) - design.residual_df()
