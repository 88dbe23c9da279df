"""The centre and spread of the unchanged features' effects, in one labelling."""

import numpy as np

from dcut.runtime.arrays import Floats
from dcut.runtime.jit import summing_kernel

ROUNDS, MOST_ROUNDS = 7, 60
# A fit is unsettled if a round moves t by more than the first; it then goes on to the second.
UNSETTLED, SETTLED = 0.03, 0.004
MIN_MASS = 0.28  # the mean weight if half of the features are unchanged
SHARPNESS = 1.25  # g: the weight of a feature is about exp(−g·t²/2)
STEP = 0.7 * (1 + SHARPNESS)  # 1 + g would be Newton's step for normal t; damped for safety
MIN_SCALE = 0.4  # of the expected one: many tied effects would otherwise collapse the scale
MIN_FEATURES = 50  # fewer say too little about the unchanged ones, and are left as they are


def _consistency() -> float:
    """E[k] / E[k·t²] for standard normal t."""
    t = np.linspace(-6, 6, 1201)
    mass = np.maximum(1 - SHARPNESS / 8 * t**2, 0) ** 4 * np.exp(-(t**2) / 2)
    return float(mass.sum() / (mass * t**2).sum())


CONSISTENCY = _consistency()


@summing_kernel
def fit_null(
    effects: Floats,
    variances: Floats,
    moderated: Floats,
    factors: Floats,
    direction: Floats,
    expected: float,
) -> tuple[Floats, float, float]:
    """(b − c − γᵀr, τ, τ′), so that t = (b − c − γᵀr) / (τ·s̃) is standard if b has no change.

    b are the `effects`, and r = f − b·u the part of each feature's `factors` f (a column) that
    is free of the label `direction` u. The intercept c undoes the shift that normalisation leaves
    when most changes go one way; γ undoes the bias of the covariance when changes follow a factor.
    Starting from τ = `expected`, each round weights the features by k = (1 − g·t²/8)₊⁴, rescales
    τ² by Σk·t²/Σk, and takes a weighted regression step. The covariance of r is taken as I − uuᵀ,
    whose inverse is I + uuᵀ/(1 − uᵀu).

    Seven rounds suffice as a rule. In large samples, strong changes that follow the factors put the
    start far off, and a fit stopped there would call unchanged features. So an unsettled fit goes
    on, with τ rising until the weights take in half of the features: fewer could be fitted to
    anything. τ′ is the lower of τ and its value after seven rounds.
    """
    count = len(effects)
    adjusted, precision = effects.copy(), 1 / moderated
    pull, slopes = np.empty(count), np.empty(len(factors))
    outside = 1.0
    for entry in direction:
        outside -= entry * entry
    outside = max(outside, 1e-9)
    early = scale2 = expected * expected
    for done in range(1, MOST_ROUNDS + 1):
        narrowing = SHARPNESS / 8 / scale2
        mass = spread = weight = residual = shift = overlap = 0.0
        for i in range(count):
            t2 = adjusted[i] * adjusted[i] * precision[i]
            k = max(1 - narrowing * t2, 0.0)
            k *= k
            k *= k
            mass += k
            spread += k * t2
            weight += k * precision[i]
            residual += k * precision[i] * variances[i]
            pull[i] = k * precision[i] * adjusted[i]
            shift += pull[i]
            overlap += pull[i] * effects[i]
        if count < MIN_FEATURES or mass == 0 or residual == 0:
            break
        before, scale2 = scale2, max(CONSISTENCY * spread / mass, (MIN_SCALE * expected) ** 2)
        narrow = mass < MIN_MASS * count
        if done <= ROUNDS:
            early = scale2
        elif narrow:
            scale2 = max(scale2, before * min(MIN_MASS * count / mass, 2.0))
        along = length = 0.0
        for j in range(len(factors)):
            total = 0.0
            for i in range(count):
                total += factors[j, i] * pull[i]
            slopes[j] = STEP * (total - direction[j] * overlap) / residual
            along += slopes[j] * direction[j]
            length += slopes[j] * slopes[j]
        along /= outside
        for j in range(len(factors)):
            slopes[j] += along * direction[j]
        shift *= STEP / weight
        for i in range(count):
            adjusted[i] += along * effects[i] - shift
        for j in range(len(factors)):
            slope = slopes[j]
            for i in range(count):
                adjusted[i] -= slope * factors[j, i]
        moved = shift * shift * weight + residual * (length + along * along * outside)
        limit = UNSETTLED if done == ROUNDS else SETTLED
        if done >= ROUNDS and not narrow and moved < limit * limit * mass * scale2:
            break
    return adjusted, np.sqrt(scale2), np.sqrt(min(early, scale2))
