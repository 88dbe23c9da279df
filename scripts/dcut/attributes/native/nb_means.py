"""The negative binomial model's means and Wald statistic, given each gene's dispersion α.

Counts are in the samples' order, and means in that of the cells.
"""

import numpy as np

from dcut.attributes.native.design import weighted_fit
from dcut.attributes.native.general import General
from dcut.attributes.native.simd import WIDTH, any_lane, maximum, packs, spread, sqrt, where
from dcut.attributes.native.special import exp, log
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.jit import kernel

MEAN_FLOOR = 0.5  # DESeq2's `minmu`: keeps the estimates finite when a whole group has no reads
TOLERANCE = 0.01  # of a last step in any log mean; the error that it leaves is about its square
ITERATIONS = 100


@kernel
def linear_fit(
    packed: Floats,
    factors: Floats,
    order: Ints,
    bounds: Ints,
    general: General | None,
    packed_means: Floats,
) -> Floats:
    """Fit the normalised counts y by least squares, and leave the means in `packed_means`.

    Returns Σ ((y − m)² − m) / m² with the fitted m at least 1: over df, a moment estimate of α.
    """
    counts, means = packs(packed), packs(packed_means)
    result = np.empty((len(counts), WIDTH))
    values, ones = packs(np.empty((len(order), WIDTH))), packs(np.ones((len(order), WIDTH)))
    fitted, shares = packs(np.empty((len(bounds), WIDTH))), packs(np.empty((len(bounds), WIDTH)))
    for pack in range(len(counts)):
        for position, sample in enumerate(order):
            values[position] = counts[pack, sample] * (1 / factors[sample])
        weighted_fit(values, ones, bounds, fitted, shares, general)
        total = spread(0.0)
        for cell in range(len(bounds) - 1):
            mean = maximum(fitted[cell], 1.0)
            inverse = 1.0 / (mean * mean)
            for position in range(bounds[cell], bounds[cell + 1]):
                residual, size = values[position] - mean, factors[order[position]]
                total += (residual * residual - mean) * inverse
                means[pack, position] = maximum(fitted[cell] * size, MEAN_FLOOR)
        packs(result)[pack] = total
    return result


@kernel
def glm_fit(
    packed: Floats,
    factors: Floats,
    order: Ints,
    bounds: Ints,
    general: General | None,
    dispersions: Floats,
    packed_means: Floats,
) -> Floats:
    """Fit η = log(μ / size factor) by the model, and leave the means in `packed_means`.

    Returns the Wald statistics, effect·√information with the weights μ / (1 + αμ), and the effects.
    The log likelihood is concave in η, and continues as a parabola below the floor of μ. Newton's
    steps climb it from a linear fit of the log counts, shortened so that no η moves by more than 1.
    """
    counts, means, alphas = packs(packed), packs(packed_means), packs(dispersions)
    result, samples, cells = np.empty((2, len(counts), WIDTH)), len(order), len(bounds) - 1
    values, weights = packs(np.empty((samples, WIDTH))), packs(np.empty((samples, WIDTH)))
    eta, fitted = packs(np.empty((cells, WIDTH))), packs(np.empty((cells, WIDTH)))
    shares, sizes, floors = packs(np.empty((cells, WIDTH))), np.empty(samples), np.empty(samples)
    for position, sample in enumerate(order):
        sizes[position], floors[position] = factors[sample], np.log(MEAN_FLOOR / factors[sample])
    for pack in range(len(counts)):
        alpha = alphas[pack]
        for position, sample in enumerate(order):
            values[position] = log((counts[pack, sample] + MEAN_FLOOR) * (1 / sizes[position]))
            weights[position] = spread(1.0)
        weighted_fit(values, weights, bounds, eta, shares, general)
        moving = alpha > 0.0
        for _ in range(ITERATIONS):
            for cell in range(cells):
                level = exp(eta[cell])
                for position in range(bounds[cell], bounds[cell + 1]):
                    y = counts[pack, order[position]]
                    mean = maximum(level * sizes[position], MEAN_FLOOR)
                    shortfall = maximum(floors[position] - eta[cell], 0.0)
                    q = 1.0 + alpha * mean
                    bend = mean * where(shortfall > 0.0, q, 1.0 + alpha * y)
                    inverse = 1.0 / (bend * q * q)
                    weights[position] = bend * bend * inverse
                    values[position] = shortfall + (y - mean) * q * q * q * inverse
            weighted_fit(values, weights, bounds, fitted, shares, general)
            longest = spread(0.0)
            for cell in range(cells):
                longest = maximum(longest, abs(fitted[cell]))
            damping = where(moving, 1.0 / maximum(longest, 1.0), 0.0)
            for cell in range(cells):
                eta[cell] += damping * fitted[cell]
            moving = moving & (longest > TOLERANCE)
            if not any_lane(moving):
                break
        for cell in range(cells):
            level = exp(eta[cell])
            for position in range(bounds[cell], bounds[cell + 1]):
                means[pack, position] = mean = maximum(level * sizes[position], MEAN_FLOOR)
                weights[position], values[position] = mean / (1.0 + alpha * mean), eta[cell]
        effect, information = weighted_fit(values, weights, bounds, fitted, shares, general)
        packs(result)[0, pack], packs(result)[1, pack] = effect * sqrt(information), effect
    return result
