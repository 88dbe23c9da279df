"""The model of every attribute, laid out for the kernels.

With one mean per block and one effect of the group, the normal equations have a closed form, so a
fit costs one pass over the samples however many blocks there are. A *cell* is then one group within
one block: cell 2k + 1 is block k's treatment group. In any other design each sample is a cell, and
`general` does the fit. Numba compiles each kernel apart for the two cases.
"""

import numpy as np

from dcut.attributes.native.general import General, general_fit, general_layout
from dcut.attributes.native.simd import WIDTH, Pack, Packs, packs, spread
from dcut.attributes.table import Statistic
from dcut.design import Design, Labelling
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.jit import inlined, kernel


def antisymmetric(statistic: Statistic) -> Statistic:
    """Make swapping the groups flip the sign exactly, rounding errors included."""

    def signed(labels: Labelling) -> Floats:
        swap = labels.dtype == bool and labels[0]
        return -statistic(np.logical_not(labels)) if swap else statistic(labels)

    return signed


def cells(labels: Labelling, design: Design) -> tuple[Ints, Ints, General | None]:
    """(order, bounds, general): the samples of cell c are order[bounds[c]:bounds[c + 1]]."""
    if design.columns.size or labels.dtype != bool:
        order, general = general_layout(labels, design)
        return order, np.arange(len(order) + 1), general
    cell = 2 * design.absorbed + labels
    order = np.argsort(cell, kind="stable")
    return order, np.searchsorted(cell[order], np.arange(2 * design.absorbed.max() + 3)), None


@inlined
def weighted_fit(
    values: Packs,
    weights: Packs,
    bounds: Ints,
    fitted: Packs,
    shares: Packs,
    general: General | None,
) -> tuple[Pack, Pack]:
    """Weighted least squares on samples in cell order: (effect, 1 / its unscaled variance).

    Let W₀, W₁ be the weights and S₀, S₁ the weighted sums of a block's two cells, and
    p = W₁ / (W₀ + W₁). The information is I = Σ p·W₀ and the effect Σ (S₁ − p·(S₀ + S₁)) / I.
    Each cell's fitted value is left in `fitted`; `shares` is scratch space for p.
    """
    if general is not None:
        return general_fit(values, weights, fitted, general)
    contrast, information = spread(0.0), spread(0.0)
    for block in range(len(bounds) // 2):
        weight0, sum0 = _sums(values, weights, bounds[2 * block], bounds[2 * block + 1])
        weight1, sum1 = _sums(values, weights, bounds[2 * block + 1], bounds[2 * block + 2])
        inverse = 1.0 / (weight0 + weight1)
        shares[block] = share = weight1 * inverse
        fitted[2 * block] = (sum0 + sum1) * inverse
        contrast += sum1 - share * (sum0 + sum1)
        information += share * weight0
    effect = contrast / information
    for block in range(len(bounds) // 2):
        fitted[2 * block] -= shares[block] * effect
        fitted[2 * block + 1] = fitted[2 * block] + effect
    return effect, information


@inlined
def _sums(values: Packs, weights: Packs, start: int, stop: int) -> tuple[Pack, Pack]:
    weight, total = spread(0.0), spread(0.0)
    for sample in range(start, stop):
        weight += weights[sample]
        total += weights[sample] * values[sample]
    return weight, total


@kernel
def least_squares(packed: Floats, contrast: Floats) -> tuple[Floats, Floats]:
    """Regress values on a contrast u, both without the nuisance: (uᵀx / uᵀu, residual squares)."""
    values = packs(packed)
    effects, squares = np.empty((len(values), WIDTH)), np.empty((len(values), WIDTH))
    effect_packs, square_packs = packs(effects), packs(squares)
    norm = 0.0
    for entry in contrast:
        norm += entry * entry
    for pack in range(len(values)):
        effect, total = spread(0.0), spread(0.0)
        for sample in range(len(contrast)):
            effect += values[pack, sample] * contrast[sample]
        effect /= norm
        for sample in range(len(contrast)):
            residual = values[pack, sample] - effect * contrast[sample]
            total += residual * residual
        effect_packs[pack], square_packs[pack] = effect, total
    return effects, squares
