"""Logarithm, exponential and the slope of Stirling's error for packs; C has only scalar ones."""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from scipy.special import digamma

from dcut.attributes.native.simd import (
    Pack,
    exponent,
    mantissa,
    maximum,
    minimum,
    power_of_two,
    rint,
    spread,
    where,
)
from dcut.runtime.arrays import Floats
from dcut.runtime.jit import inlined

LOG_2 = float(np.log(2))


def _series(
    function: Callable[[float], float], degree: int, low: float, high: float
) -> tuple[float, ...]:
    """The coefficients of the polynomial that meets the function at Chebyshev's points."""
    fitted = Chebyshev.interpolate(np.vectorize(function), degree, (low, high))
    return tuple(map(float, fitted.convert(kind=Polynomial).coef))


# Relative errors are below 1e-13 for log and exp; the slope of δ is within 1e-5, and smoothly so.
EXP_SERIES = _series(math.exp, 9, -LOG_2 / 2, LOG_2 / 2)
ATANH_SERIES = _series(lambda z: 2 * math.atanh(z**0.5) / z**0.5, 5, 0, (3 - 8**0.5) ** 2)
STIRLING_SERIES = _series(lambda u: -(digamma(1 / u) + math.log(u) + u / 2) / u**2, 5, 0, 1)


@inlined
def polynomial(coefficients: tuple[float, ...], x: Pack) -> Pack:
    """Σ cᵢxⁱ by Horner's rule."""
    total = spread(coefficients[-1])
    for power in range(len(coefficients) - 2, -1, -1):
        total = total * x + coefficients[power]
    return total


@inlined
def lane_sums(lanes: Floats) -> Floats:
    """Add up the lanes of each row, in place; returns the sums."""
    for row in range(len(lanes)):
        for lane in range(1, lanes.shape[1]):
            lanes[row, 0] += lanes[row, lane]
    return lanes[:, 0]


@inlined
def log(x: Pack) -> Pack:
    """log x, for finite x > 0."""
    return log_near_one(x, x - 1.0)


@inlined
def log_near_one(x: Pack, excess: Pack) -> Pack:
    """log x, given also x − 1 without the rounding that x has suffered.

    With x = 2^k·(1 + f), log x = k·log 2 + 2·atanh(f / (2 + f)).
    """
    k = exponent(x)
    f = where(k == 0.0, excess, mantissa(x) - 1.0)
    s = f / (f + 2.0)
    return k * LOG_2 + s * polynomial(ATANH_SERIES, s * s)


@inlined
def exp(x: Pack) -> Pack:
    """2^k·exp(x − k·log 2), with x held within ±700."""
    x = minimum(maximum(x, -700.0), 700.0)
    k = rint(x * (1 / LOG_2))
    return power_of_two(k) * polynomial(EXP_SERIES, x - k * LOG_2)


@inlined
def stirling_slope(u: Pack) -> Pack:
    """u·dδ/du at x = 1/u ≥ 1, for Stirling's error δ = log Γ(x) − (x − ½)·log x + x − ½·log 2π."""
    return u * polynomial(STIRLING_SERIES, u)
