"""One Gaussian mixture per gene, with the number of components that BIC prefers."""

import numpy as np
from dcut.runtime.arrays import Floats
from dcut.runtime.jit import kernel

MOST_COMPONENTS = 3
ITERATIONS = 200
TOLERANCE = 1e-6
ROUNDING_VARIANCE = 1 / 12
FEWEST_SAMPLES = 1.5


@kernel
def fit_mixtures(counts: Floats) -> Floats:
    """Rows × (weight, mean, sd) × 3 components, of which the unused ones have weight 0.

    Of the fits with k = 1, 2 and 3, the one with the lowest −2·log L + (3k − 1)·log n is kept.
    """
    best = np.zeros((len(counts), 3, MOST_COMPONENTS))
    best[:, 2] = 1.0
    for row in range(len(counts)):
        values, lowest = np.sort(counts[row]), np.inf
        for k in range(1, MOST_COMPONENTS + 1):
            fit, likelihood = _expectation_maximisation(values, k)
            criterion = -2 * likelihood + (3 * k - 1) * np.log(len(values))
            if criterion < lowest:
                lowest = criterion
                for parameter in range(3):
                    for part in range(k):
                        best[row, parameter, part] = fit[parameter, part]
    return best


@kernel
def _expectation_maximisation(values: Floats, k: int) -> tuple[Floats, float]:
    """The fit and its log likelihood, starting from k equal slices of the sorted values.

    The likelihood is unbounded where a component shrinks onto one value. Such a fit gets −∞.
    """
    n = len(values)
    shares, fit, likelihood = np.zeros((k, n)), np.empty((3, k)), -np.inf
    for sample in range(n):
        shares[sample * k // n, sample] = 1.0
    for _ in range(ITERATIONS):
        for part in range(k):
            mass = total = squares = 0.0
            for sample in range(n):
                mass += shares[part, sample]
                total += shares[part, sample] * values[sample]
            for sample in range(n):
                squares += shares[part, sample] * (values[sample] - total / mass) ** 2
            if k > 1 and (mass < FEWEST_SAMPLES or squares < mass * ROUNDING_VARIANCE):
                return fit, -np.inf
            fit[0, part], fit[1, part] = mass / n, total / mass
            fit[2, part] = np.sqrt(max(squares / mass, ROUNDING_VARIANCE))
        previous, likelihood = likelihood, -0.5 * n * np.log(2 * np.pi)
        for sample in range(n):
            density = 0.0
            for part in range(k):
                z = (values[sample] - fit[1, part]) / fit[2, part]
                shares[part, sample] = fit[0, part] / fit[2, part] * np.exp(-0.5 * z * z)
                density += shares[part, sample]
            for part in range(k):
                shares[part, sample] /= density
            likelihood += np.log(density)
        if likelihood - previous < TOLERANCE * abs(likelihood):
            break
    return fit, likelihood
