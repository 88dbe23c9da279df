"""The negative binomial model's means and Wald statistic, given each gene's dispersion α."""

import numpy as np

from dcut.arrays import Floats, Ints
from dcut.attributes.native.design import weighted_fit
from dcut.attributes.native.general import General
from dcut.attributes.native.simd import (
    WIDTH,
    Mask,
    Pack,
    Packs,
    bits,
    maximum,
    packs,
    spread,
    sqrt,
    where,
)
from dcut.attributes.native.special import exp, log, log_near_one
from dcut.jit import inlined, kernel

MEAN_FLOOR = 0.5  # keeps the estimates finite when a whole group has no reads
LARGEST_COEFFICIENT = 30.0
ITERATIONS = 100
TOLERANCE = 1e-8  # on a step's expected gain per sample, and on the deviance's relative change
QUICK = 5  # iterations within which nearly all genes converge, so that no deviance is needed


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

    Returns Σ ((y − m)² − m) / m² with the fitted m at least 1: over df, a rough dispersion.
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
                residual, sample = values[position] - mean, order[position]
                total += (residual * residual - mean) * inverse
                means[pack, sample] = maximum(fitted[cell] * factors[sample], MEAN_FLOOR)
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
    """Fit log(μ / size factor) by the model, and leave the means in `packed_means`.

    Returns the Wald statistics, effect·√information with the weights μ / (1 + αμ), and the effects.
    Fisher scoring comes first; a gene on which it diverges or cycles is fitted by damped Newton
    steps.
    """
    counts, means, alphas = packs(packed), packs(packed_means), packs(dispersions)
    result, samples, cells = np.empty((2, len(counts), WIDTH)), len(order), len(bounds) - 1
    sizes = factors[order]
    log_floors = np.log(MEAN_FLOOR / sizes)
    y, ones = packs(np.empty((samples, WIDTH))), packs(np.ones((samples, WIDTH)))
    values, weights = packs(np.empty((samples, WIDTH))), packs(np.empty((samples, WIDTH)))
    start, eta = packs(np.empty((cells, WIDTH))), packs(np.empty((cells, WIDTH)))
    fitted, shares = packs(np.empty((cells, WIDTH))), packs(np.empty((cells, WIDTH)))
    scratch = values, weights, fitted, shares
    for pack in range(len(counts)):
        alpha = alphas[pack]
        for position, sample in enumerate(order):
            y[position] = counts[pack, sample]
            values[position] = log(y[position] * (1 / sizes[position]) + 0.1)
        weighted_fit(values, ones, bounds, start, shares, general)
        for cell in range(cells):
            eta[cell] = start[cell]
        failed = _score(y, alpha, sizes, log_floors, bounds, general, eta, scratch)
        if bits(failed):
            for cell in range(cells):
                eta[cell] = where(failed, start[cell], eta[cell])
            _rescue(y, alpha, sizes, bounds, general, eta, failed, scratch)
        for cell in range(cells):
            level = exp(eta[cell])
            for position in range(bounds[cell], bounds[cell + 1]):
                means[pack, order[position]] = mean = maximum(level * sizes[position], MEAN_FLOOR)
                weights[position] = mean / (1.0 + alpha * mean)
                values[position] = eta[cell]
        effect, information = weighted_fit(values, weights, bounds, fitted, shares, general)
        packs(result)[0, pack], packs(result)[1, pack] = effect * sqrt(information), effect
    return result


@inlined
def _score(
    y: Packs,
    alpha: Pack,
    sizes: Floats,
    log_floors: Floats,
    bounds: Ints,
    general: General | None,
    eta: Packs,
    scratch: tuple[Packs, Packs, Packs, Packs],
) -> Mask:
    """Iteratively reweighted least squares on the cells' log means; returns the failures."""
    values, weights, fitted, shares = scratch
    moving = alpha > 0.0
    diverged, deviance = ~moving, spread(np.inf)
    for iteration in range(ITERATIONS):
        for cell in range(len(eta)):
            level = exp(eta[cell])
            for position in range(bounds[cell], bounds[cell + 1]):
                mean = maximum(level * sizes[position], MEAN_FLOOR)
                inflation = 1.0 + alpha * mean
                precision = 1.0 / (mean * inflation)
                weights[position] = mean * mean * precision
                residual = (y[position] - mean) * inflation * precision
                values[position] = maximum(eta[cell], log_floors[position]) + residual
        weighted_fit(values, weights, bounds, fitted, shares, general)
        largest = abs(fitted[0])
        for cell in range(1, len(eta)):
            largest = maximum(largest, abs(fitted[cell] - fitted[0]))
        diverged = diverged | (moving & ~(largest <= LARGEST_COEFFICIENT))
        moving = _advance(eta, fitted, spread(1.0), weights, bounds, moving & ~diverged)
        if iteration >= QUICK:
            previous, deviance = deviance, _deviance(y, alpha, sizes, bounds, eta)
            moving = moving & (abs(deviance - previous) >= TOLERANCE * (abs(deviance) + 0.1))
        if not bits(moving):
            break
    return moving | diverged


@inlined
def _deviance(y: Packs, alpha: Pack, sizes: Floats, bounds: Ints, eta: Packs) -> Pack:
    """−2·log likelihood, with Stirling's formula for the terms that the means do not enter."""
    total, r = spread(0.0), 1.0 / alpha
    for cell in range(len(eta)):
        level = exp(eta[cell])
        for position in range(bounds[cell], bounds[cell + 1]):
            count, mean = y[position], maximum(level * sizes[position], MEAN_FLOOR)
            p, over_q = 1.0 + alpha * count, 1.0 / (1.0 + alpha * mean)
            total -= 2.0 * (count + r) * log_near_one(p * over_q, alpha * (count - mean) * over_q)
            own = 2.0 * count * log(count / mean) + log(2.0 * np.pi * count * p)
            total += where(count > 0.0, own, 0.0)
    return total


@inlined
def _rescue(
    y: Packs,
    alpha: Pack,
    sizes: Floats,
    bounds: Ints,
    general: General | None,
    eta: Packs,
    moving: Mask,
    scratch: tuple[Packs, Packs, Packs, Packs],
) -> None:
    """Maximise the likelihood itself, which is concave, moving no log mean by more than 1."""
    values, weights, fitted, shares = scratch
    for _ in range(ITERATIONS):
        for cell in range(len(eta)):
            level = exp(eta[cell])
            for position in range(bounds[cell], bounds[cell + 1]):
                mean = level * sizes[position]
                inflation = 1.0 + alpha * mean
                weight = mean * (1.0 + alpha * y[position]) / (inflation * inflation)
                weights[position] = weight
                values[position] = eta[cell] + (y[position] - mean) / (inflation * weight)
        weighted_fit(values, weights, bounds, fitted, shares, general)
        longest = spread(1.0)
        for cell in range(len(eta)):
            longest = maximum(longest, abs(fitted[cell] - eta[cell]))
        moving = _advance(eta, fitted, 1.0 / longest, weights, bounds, moving)
        if not bits(moving):
            break


@inlined
def _advance(
    eta: Packs, target: Packs, damping: Pack, weights: Packs, bounds: Ints, moving: Mask
) -> Mask:
    """Step the moving genes towards `target`; returns those that are still moving."""
    gain = spread(0.0)
    for cell in range(len(eta)):
        step = target[cell] - eta[cell]
        for position in range(bounds[cell], bounds[cell + 1]):
            gain += weights[position] * step * step
        eta[cell] = where(moving, eta[cell] + damping * step, eta[cell])
    return moving & (gain > TOLERANCE * len(weights))
