"""A moderated t statistic after removing the correlation between samples.

Hidden factors make features co-vary. Generalised least squares under the samples' covariance C
takes them out, and C can be estimated without labels: a true effect only adds a multiple of the
label direction to C, which leaves that estimate unchanged.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dcut.attributes.covariance import Covariance, stratify
from dcut.attributes.native.design import antisymmetric
from dcut.attributes.native.moderation import moderate
from dcut.attributes.null_fit import fit_null
from dcut.attributes.table import FactorFit
from dcut.attributes.welch import SmallerGroup, smaller_group, welch
from dcut.design import Labelling
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats

# Real variances have a longer upper tail than the fitted prior, which would over-shrink them.
PRIOR_WEIGHT = 0.6
# Changed features look noisy in permuted labellings only. Where variances are otherwise alike, the
# true labelling alone would get a tight prior, and with it a longer tail of z.
MOST_PRIOR_DF = 20


class Scores(NamedTuple):
    """Each feature's z and largest absolute effect, and the unchanged ones' inflation."""

    z: Floats
    sizes: Floats
    inflation: float


class Sphered:
    """The z of `sphered_test`. Features that are constant within every block are undefined."""

    def __init__(self, experiment: Experiment) -> None:
        values, strata = stratify(experiment)
        group = smaller_group(experiment.estimating().design)
        self.experiment = experiment
        self.tests = [
            (s.features, sphered_test(values[s.features], s.covariance, group)) for s in strata
        ]

    def __call__(self, labels: Labelling) -> Floats:
        return self._z(labels) if labels.ndim == 2 else antisymmetric(self._z)(labels)

    def fit(self) -> FactorFit:
        """λ is how much more the central features' effects spread than the variation within the
        groups predicts. A hidden factor that follows the labels roughly also shows within the
        groups, and is discounted; a few large changes hardly raise it."""
        design, sizes = self.experiment.design, np.full(len(self.experiment.values), np.nan)
        contrast, logs = design.without_nuisance(design.tested.T), []
        contrast *= np.sign(contrast.flat[np.flatnonzero(contrast)[0]])  # whichever group is first
        for features, test in self.tests:
            _, sizes[features], inflation = test(contrast)
            logs.append(np.log(inflation))
        unit = np.log(2) if self.experiment.data_type == "counts" else 1
        return FactorFit(sizes / unit, float(np.exp(np.mean(logs or 0))))

    def _z(self, labels: Labelling) -> Floats:
        contrast = self.experiment.design.without_nuisance(labels.T)
        z = np.full(len(self.experiment.values), np.nan)
        for features, test in self.tests:
            z[features] = test(contrast).z
        return z


prepare = Sphered


def sphered_test(
    values: Floats, covariance: Covariance, group: SmallerGroup | None = None
) -> Callable[[Floats], Scores]:
    """For centred rows x in rising order of mean, a function that tests a contrast y.

    Let w = C^(−1/2)·x, divided by its trend in the mean, and u the unit vector along C^(−1/2)·y.
    The effect is b = uᵀw and the variance s² = (wᵀw − b²)/(d − 1), moderated to s̃² on ν degrees of
    freedom. `fit_null` centres and scales t = b/s̃, and z = sign(t)·√((ν − ½)·log(1 + t²/ν)).
    If there is a smaller `group`, the samples with the largest |y| stand for it in `welch`.

    Given k rows y, it tests them jointly: with orthonormal u, t² is summed over them, ν − ½ becomes
    ν + k/2 − 1, and z is lowered by √k − 1, so that its tail is no longer than a normal one.
    """
    sphered = covariance.power(values, -0.5)
    trend = _trend(np.einsum("ij,ij->i", sphered, sphered))
    sphered /= trend[:, None]
    squares = np.einsum("ij,ij->i", sphered, sphered)
    each_squared = np.square(sphered if group else sphered[:0])
    factors = np.ascontiguousarray((sphered @ covariance.axes).T)

    def test(contrast: Floats) -> Scores:
        whitened = covariance.power(np.atleast_2d(contrast), -0.5)
        left, lengths, right = np.linalg.svd(whitened, full_matrices=False)
        directions, count = left @ right, len(whitened)
        effects, df = directions @ sphered.T, covariance.dimensions - count
        variances = np.maximum(squares - (effects**2).sum(axis=0), 1e-12 * squares) / df
        prior = moderate(variances, df)
        prior_df = PRIOR_WEIGHT * min(prior.prior_df, MOST_PRIOR_DF)
        total_df = prior_df + df
        moderated = (prior_df * prior.prior_variance + df * variances) / total_df
        if group:
            small = np.argsort(-np.abs(contrast), kind="stable")[: group.samples.sum()]
            inside = np.bincount(small, minlength=len(contrast)).astype(float)
            part, (effect,) = directions[0] * inside, effects
            own = each_squared @ inside - effect * (2 * (sphered @ part) - effect * (part @ part))
            own = np.maximum(own, 0)  # Σ (w − b·u)² over those samples
            others = np.maximum(df * variances - own, 0)
            moderated, total_df = welch(moderated, total_df, own, others, df, group)
        expected = 1 / covariance.excess(covariance.power(directions, 0.5))
        scales, early = np.empty((2, count))
        for at, loadings in enumerate(directions @ covariance.axes):
            given = effects[at], variances, moderated, factors, loadings, float(expected[at])
            effects[at], scales[at], early[at] = fit_null(*given)
        t2 = scales**-2 @ effects**2 / moderated
        z = np.sqrt((total_df + count / 2 - 1) * np.log1p(t2 / total_df)) - (np.sqrt(count) - 1)
        sizes = np.abs((left / lengths) @ left.T @ effects).max(axis=0) * trend
        inflation = float(np.sqrt(np.mean((early / expected) ** 2)))
        z = z.clip(0) if contrast.ndim == 2 else np.copysign(z, effects[0])
        return Scores(z, sizes, inflation)

    return test


def _trend(squares: Floats) -> Floats:
    """The square root of a quadratic in the rows' positions, fitted to log(squares)."""
    position = np.linspace(-1, 1, len(squares))
    curve = np.polyfit(position, np.log(squares), min(2, len(squares) // 100))
    trend: Floats = np.exp(np.polyval(curve, position) / 2)
    return trend
