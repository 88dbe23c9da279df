"""One negative binomial per gene, as DESeq2 fits it to a single group with equal size factors."""

import numpy as np
from dcut.attributes.native.nb_prior import dispersion_trend, prior_variance
from dcut.attributes.native.quantiles import mad
from dcut.runtime.arrays import Floats
from scipy.special import digamma

LOG_BOUNDS = np.log([1e-8, 60.0])
HALVINGS = 18
INFORMATIVE = 1e-6
OUTLIER_SDS = 2


def dispersions(
    counts: Floats, centres: Floats | float = 0.0, precisions: Floats | float = 0.0
) -> Floats:
    """The α of each row that maximises log L − ½·log(nμ / (1 + αμ)) − ½·precision·(a − centre)².

    Here μ is the row's mean and a = log α. With r = 1/α, the slope in a of the first two terms is
    r·(n·log(1 + αμ) − Σ[ψ(y + r) − ψ(r)]) + ½·αμ / (1 + αμ); its root is found by bisection.
    """
    means, samples = counts.mean(axis=1), counts.shape[1]
    logs, step = np.full(len(counts), LOG_BOUNDS.mean()), np.ptp(LOG_BOUNDS) / 4
    for _ in range(HALVINGS):
        r = np.exp(-logs)
        gammas = digamma(counts + r[:, None]).sum(axis=1) - samples * digamma(r)
        slope = r * (samples * np.log1p(means / r) - gammas) + 0.5 * means / (r + means)
        logs += step * np.sign(slope - precisions * (logs - centres))
        step /= 2
    return np.asarray(np.exp(logs))


def dispersion_prior(counts: Floats) -> tuple[Floats, Floats]:
    """The centre and precision of each row's normal prior on log α (Love et al. 2014).

    The centres follow a trend over the means. Rows far above it get no prior: their precision is 0.
    """
    genewise = dispersions(counts)
    trend = dispersion_trend(counts.mean(axis=1), genewise)
    if trend is None:
        return np.log(genewise), np.zeros(len(counts))
    residuals = np.log(genewise / trend)
    informative = residuals[genewise >= INFORMATIVE]
    sd = mad(informative)
    variance = prior_variance(informative, sd**2, counts.shape[1] - 1)
    return np.log(trend), np.where(residuals > OUTLIER_SDS * sd, 0.0, 1 / variance)
