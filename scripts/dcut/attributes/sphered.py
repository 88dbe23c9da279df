"""A moderated t statistic after removing the correlation between samples.

Hidden factors make features co-vary. Generalised least squares under the samples' covariance C
takes them out, and C can be estimated without labels: a true effect only adds a multiple of the
label direction to C, which leaves that estimate unchanged.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dcut.arrays import Floats, Ints
from dcut.attributes.covariance import Covariance, stratify
from dcut.attributes.native.design import antisymmetric
from dcut.attributes.native.moderation import moderate
from dcut.attributes.null_fit import fit_null
from dcut.attributes.table import Statistic
from dcut.attributes.welch import SmallerGroup, smaller_group, welch
from dcut.design import Labelling
from dcut.experiment import Experiment, remembered

# Real variances have a longer upper tail than the fitted prior, which would over-shrink them.
PRIOR_WEIGHT = 0.6
# Changed features look noisy in permuted labellings only. Where variances are otherwise alike, the
# true labelling alone would get a tight prior, and with it a longer tail of z.
MOST_PRIOR_DF = 20


class Test(NamedTuple):
    """Each feature's z and effect, and how much wider than expected the unchanged ones lie."""

    z: Floats
    effects: Floats
    inflation: float


def prepare(experiment: Experiment) -> Statistic:
    """The z of `sphered_test`. Features that are constant within every block are undefined."""
    tests, count = _tests(experiment), len(experiment.values)

    def statistic(labels: Labelling) -> Floats:
        contrast, z = experiment.design.without_nuisance(labels), np.full(count, np.nan)
        for features, test in tests:
            z[features] = test(contrast).z
        return z

    return antisymmetric(statistic)


def effect_sizes(experiment: Experiment) -> Floats:
    """The true labelling's absolute effects without the hidden factors; in log2 for counts."""
    found = np.full(len(experiment.values), np.nan)
    for features, test in _true_tests(experiment):
        found[features] = np.abs(test.effects)
    return found / np.log(2) if experiment.data_type == "counts" else found


def inflation(experiment: Experiment) -> float:
    """λ: how much more the central features' effects spread than the variation within the groups
    predicts. A hidden factor that follows the labels roughly also shows within the groups, and is
    discounted; a few large changes hardly raise it."""
    logs = [np.log(test.inflation) for _, test in _true_tests(experiment)]
    return float(np.exp(np.mean(logs)))


def _true_tests(experiment: Experiment) -> list[tuple[Ints, Test]]:
    """Of the contrast or its negative, so that they are the same if the groups are swapped."""
    contrast = experiment.design.without_nuisance(experiment.design.tested)
    contrast *= np.sign(contrast[np.flatnonzero(contrast)[0]])
    return [(features, test(contrast)) for features, test in _tests(experiment)]


@remembered
def _tests(experiment: Experiment) -> list[tuple[Ints, Callable[[Floats], Test]]]:
    """Each stratum's features, and their test."""
    values, strata = stratify(experiment)
    group = smaller_group(experiment.estimating().design)
    return [(s.features, sphered_test(values[s.features], s.covariance, group)) for s in strata]


def sphered_test(
    values: Floats, covariance: Covariance, group: SmallerGroup | None = None
) -> Callable[[Floats], Test]:
    """For centred rows x in rising order of mean, a function that tests a contrast y.

    Let w = C^(−1/2)·x, divided by its trend in the mean, and u the unit vector along C^(−1/2)·y.
    The effect is b = uᵀw and the variance s² = (wᵀw − b²)/(d − 1), moderated to s̃² on ν degrees of
    freedom. `fit_null` centres and scales t = b/s̃, and z = sign(t)·√((ν − ½)·log(1 + t²/ν)).
    If there is a smaller `group`, the samples with the largest |y| stand for it in `welch`.
    """
    sphered = covariance.power(values, -0.5)
    trend = _trend(np.einsum("ij,ij->i", sphered, sphered))
    sphered /= trend[:, None]
    squares = np.einsum("ij,ij->i", sphered, sphered)
    factors = np.ascontiguousarray((sphered @ covariance.axes).T)
    df = covariance.dimensions - 1

    def test(contrast: Floats) -> Test:
        direction = covariance.power(contrast, -0.5)
        length = np.sqrt(direction @ direction)
        direction /= length
        effects = sphered @ direction
        variances = np.maximum(squares - effects**2, 1e-12 * squares) / df
        prior = moderate(variances, df)
        prior_df = PRIOR_WEIGHT * min(prior.prior_df, MOST_PRIOR_DF)
        total_df = prior_df + df
        moderated = (prior_df * prior.prior_variance + df * variances) / total_df
        if group:
            small = np.argsort(-np.abs(contrast), kind="stable")[: group.samples.sum()]
            own = np.square(sphered[:, small] - np.outer(effects, direction[small])).sum(axis=1)
            others = np.maximum(df * variances - own, 0)
            moderated, total_df = welch(moderated, total_df, own, others, df, group)
        expected = 1 / float(covariance.excess(contrast))
        loadings = direction @ covariance.axes
        effects, scale, early = fit_null(effects, variances, moderated, factors, loadings, expected)
        z = np.sqrt((total_df - 0.5) * np.log1p(effects**2 / (scale**2 * total_df * moderated)))
        return Test(np.copysign(z, effects), effects * trend / length, float(early / expected))

    return test


def _trend(squares: Floats) -> Floats:
    """The square root of a quadratic in the rows' positions, fitted to log(squares)."""
    position = np.linspace(-1, 1, len(squares))
    curve = np.polyfit(position, np.log(squares), min(2, len(squares) // 100))
    trend: Floats = np.exp(np.polyval(curve, position) / 2)
    return trend
