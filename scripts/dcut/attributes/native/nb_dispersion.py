"""Each gene's dispersion α, by its Cox–Reid adjusted likelihood (Love, Huber & Anders 2014)."""

import numpy as np

from dcut.attributes.native.general import General, weighted_leverage
from dcut.attributes.native.simd import (
    Pack,
    Packs,
    any_lane,
    maximum,
    minimum,
    packs,
    spread,
    where,
)
from dcut.attributes.native.special import exp, log, log_near_one, stirling_slope
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.jit import inlined, kernel

SMALLEST_DISPERSION = 1e-8  # DESeq2's `minDisp`
TOLERANCE = 0.01  # of a last step in log α; the error that it leaves is far smaller
ITERATIONS = 50


@kernel
def posterior_modes(
    counts: Floats,
    means: Floats,
    order: Ints,
    bounds: Ints,
    general: General | None,
    centres: Floats,
    precision: float,
    largest: float,
) -> Floats:
    """The α at which `_score` balances a normal prior on a = log α, searching from its centre.

    With a precision of 0 this is the gene-wise estimate. A gene whose centre is the smallest
    dispersion shows no more than Poisson variation, and stays there.

    The step is Fisher scoring's, taken in α where the likelihood has all the information and in a
    where the prior has: the scales on which each is nearly quadratic. The secant method finds
    where that step is 0, and bisection takes over if it leaves the interval known to hold the mode.
    """
    modes = np.empty_like(centres)
    lowest, highest = np.log(SMALLEST_DISPERSION), np.log(largest)
    for pack in range(len(centres)):
        y, mu, start = packs(counts)[pack], packs(means)[pack], packs(centres)[pack]
        a = centre = log(start)
        below, above, moving = spread(-np.inf), spread(np.inf), start > SMALLEST_DISPERSION
        previous = previous_step = spread(np.nan)
        for _ in range(ITERATIONS):
            score, information = _score(exp(a), y, mu, order, bounds, general)
            score -= precision * (a - centre)
            below, above = where(score > 0.0, a, below), where(score > 0.0, above, a)
            share = information / (information + precision)
            change = share * score / (information + precision)
            step = log_near_one(maximum(1.0 + change, SMALLEST_DISPERSION), change) / share
            secant = (a - previous) / (previous_step - step)
            target = a + step * where(secant > 0.0, secant, 1.0)
            target = where((target >= below) & (target <= above), target, 0.5 * (below + above))
            target = minimum(maximum(target, lowest), highest)
            previous, previous_step, a = a, step, where(moving, target, a)
            moving = moving & (abs(a - previous) > TOLERANCE)
            if not any_lane(moving):
                break
        packs(modes)[pack] = exp(a)
    return modes


@inlined
def _score(
    alpha: Pack, y: Packs, mu: Packs, order: Ints, bounds: Ints, general: General | None
) -> tuple[Pack, Pack]:
    """The slope in log α of log likelihood − ½·log det(XᵀWX), and its information, about ½·Σ(αW)².

    With r = 1/α and Stirling's error δ, a count y adds to the log likelihood, apart from terms free
    of α, (y + r)·log((1 + αy) / (1 + αμ)) − ½·log(1 + αy) + δ(y + r) − δ(r). Unlike differences of
    log Γ, this stays accurate as α → 0, and it needs one logarithm per sample.
    W = μ / (1 + αμ), and the determinant adds ½·α·Σ W·leverage to the slope.
    """
    score = logs = seen = squares = leverage = effect_weight = effect_square = spread(0.0)
    weight0 = square0 = spread(0.0)
    if general is not None:
        weights = packs(general.weights)
    for cell in range(len(bounds) - 1):
        weight = square = spread(0.0)
        for position in range(np.uint64(bounds[cell]), np.uint64(bounds[cell + 1])):
            count, mean = y[np.uint64(order[position])], mu[position]
            p, q = 1.0 + alpha * count, 1.0 + alpha * mean
            inverse = 1.0 / (p * q)
            over_p, over_q = inverse * q, inverse * p
            residual, w = (count - mean) * over_q, mean * over_q
            logs += log_near_one(p * over_q, alpha * residual)
            error = stirling_slope(where(count > 0.0, alpha * over_p, 0.0))
            score += residual + over_p * (error + 0.5)
            seen += minimum(count, 1.0)
            weight, square = weight + w, square + w * w
        squares += square
        if general is not None:
            weights[0, cell], weights[1, cell] = weight, square
        elif cell % 2 == 0:
            weight0, square0 = weight, square
        else:  # the closed form: a block's mean, and its part in the effect
            inverse = 1.0 / (weight0 + weight)
            share0, share = weight0 * inverse, weight * inverse
            leverage += (square0 + square) * inverse
            effect_weight += share * weight0
            effect_square += share * share * square0 + share0 * share0 * square
    leverage += effect_square / effect_weight if general is None else weighted_leverage(general)

    # δ(r) = δ(r + 1) + (r + ½)·log(1 + α) − 1 brings r into the range of the polynomial.
    over_p, shift = 1.0 / (1.0 + alpha), log_near_one(1.0 + alpha, alpha)
    score -= seen * over_p * (stirling_slope(alpha * over_p) + 1.0 + 0.5 * alpha)
    score += (seen * shift - logs) / alpha + 0.5 * (alpha * leverage - len(y))
    return score, 0.5 * alpha * alpha * squares
