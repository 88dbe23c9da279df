"""A moderated t statistic after removing the correlation between samples.

Hidden factors make features co-vary. Generalised least squares under the samples' covariance C
takes them out, and C can be estimated without labels: a true effect only adds a multiple of the
label direction to C, which leaves that estimate unchanged.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dcut.arrays import Floats
from dcut.attributes.covariance import Covariance, stratify
from dcut.attributes.native.design import antisymmetric
from dcut.attributes.native.moderation import moderate
from dcut.attributes.native.quantiles import median
from dcut.attributes.null_fit import fit_null
from dcut.attributes.table import Statistic
from dcut.design import Labelling
from dcut.experiment import Experiment

# Real variances have a longer upper tail than the fitted prior, which would over-shrink them.
PRIOR_WEIGHT = 0.6
PRIOR_DF_LIMITS = (6.0, 20.0)  # between which the label-blind estimate caps each labelling's


class Test(NamedTuple):
    """Each feature's z and standard error; how much wider than expected the unchanged ones lie."""

    z: Floats
    errors: Floats
    widening: float


def prepare(experiment: Experiment) -> Statistic:
    """z·min(e / median e, 1.3)^a, for z and its standard error e as `sphered_test` gives them.

    At equal z, a tiny fold change is more often chance than a larger one, hence the factor. It
    pays only where errors are well estimated: a is 0 up to 5 residual degrees of freedom and rises
    to 0.15 at 10. For continuous data, whose changes have no common scale, a is 0.
    Features that are constant within every block are undefined.
    """
    values, strata = stratify(experiment)
    tests = [(s.features, sphered_test(values[s.features], s.covariance)) for s in strata]
    count = len(values)
    varying = np.concatenate([s.features for s in strata]) if strata else np.zeros(0, int)
    df = experiment.design.residual_df()
    exponent = np.interp(df, [5, 10], [0, 0.15]) if experiment.data_type == "counts" else 0.0

    def statistic(labels: Labelling) -> Floats:
        contrast = experiment.design.without_nuisance(labels)
        z, errors = np.full((2, count), np.nan)
        for features, test in tests:
            z[features], errors[features], _ = test(contrast)
        if exponent and strata:
            z *= np.minimum(errors / median(errors[varying]), 1.3) ** exponent
        result: Floats = z
        return result

    return antisymmetric(statistic)


def sphered_test(values: Floats, covariance: Covariance) -> Callable[[Floats], Test]:
    """For centred rows x in rising order of mean, a function that tests a contrast y.

    Let w = C^(−1/2)·x, divided by its trend in the mean, and u the unit vector along C^(−1/2)·y.
    The effect is b = uᵀw and the variance s² = (wᵀw − b²)/(d − 1), moderated to s̃² on ν degrees of
    freedom. `fit_null` centres and scales t = b/s̃, and z = sign(t)·√((ν − ½)·log(1 + t²/ν)).
    """
    sphered = covariance.power(values, -0.5)
    trend = _trend(np.einsum("ij,ij->i", sphered, sphered))
    sphered /= trend[:, None]
    squares = np.einsum("ij,ij->i", sphered, sphered)
    factors = np.ascontiguousarray((sphered @ covariance.axes).T)
    df = covariance.dimensions - 1
    # Changed features look noisy in permuted labellings only. Where variances are otherwise alike,
    # the true labelling alone would get a tight prior, and with it a longer tail of z.
    most_df = np.clip(moderate(squares / (df + 1), df + 1).prior_df, *PRIOR_DF_LIMITS)

    def test(contrast: Floats) -> Test:
        direction = covariance.power(contrast, -0.5)
        length = np.sqrt(direction @ direction)
        direction /= length
        effects = sphered @ direction
        variances = np.maximum(squares - effects**2, 1e-12 * squares) / df
        prior = moderate(variances, df)
        prior_df = PRIOR_WEIGHT * min(prior.prior_df, most_df)
        total_df = prior_df + df
        moderated = (prior_df * prior.prior_variance + df * variances) / total_df
        expected = 1 / float(covariance.excess(contrast))
        loadings = direction @ covariance.axes
        effects, scale, early = fit_null(effects, variances, moderated, factors, loadings, expected)
        errors = scale * np.sqrt(moderated)
        z = np.sqrt((total_df - 0.5) * np.log1p((effects / errors) ** 2 / total_df))
        return Test(np.copysign(z, effects), errors * trend / length, float(early / expected))

    return test


def _trend(squares: Floats) -> Floats:
    """The square root of a quadratic in the rows' positions, fitted to log(squares)."""
    position = np.linspace(-1, 1, len(squares))
    curve = np.polyfit(position, np.log(squares), min(2, len(squares) // 100))
    trend: Floats = np.exp(np.polyval(curve, position) / 2)
    return trend
