"""Weighted least squares with columns beyond the blocks' means, for a pack of features.

For columns c and weights w, let block b have the total weight W and the weighted means m. Once the
blocks are eliminated, the normal equations have the matrix G = Σ w·ccᵀ − Σ_b W·mmᵀ. The cost grows
with the square of the columns, but not with that of the blocks. The columns are orthogonal without
weights, which keeps G well conditioned.
"""

from typing import NamedTuple

import numpy as np

from dcut.attributes.native.simd import WIDTH, Pack, Packs, packs, spread
from dcut.design import Design, Labelling
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.jit import inlined

AT_ONCE = 4  # sums in one pass over the samples; `_dots` is written out for this many


class General(NamedTuple):
    """One labelling's model, with the tested column last, and room for the work of one thread.

    Attributes
    ----------
    edges
        Block b has the samples from edges[b] up to edges[b + 1].
    columns, products
        Samples × the columns, and × their products c_j·c_k for k ≤ j; both padded with zeros.
    inverse
        Packs: G⁻¹.
    means, sums
        Packs, a row for each block: m, and any other sums of the columns; in the last place 1/W,
        and the plain sum.
    totals, weights
        Packs: one for each product, and two for each sample.
    """

    edges: Ints
    columns: Floats
    products: Floats
    inverse: Floats
    means: Floats
    sums: Floats
    totals: Floats
    weights: Floats


def general_layout(labels: Labelling, design: Design) -> tuple[Ints, General]:
    """The samples in the order of their blocks, and the model in that order."""
    order = np.argsort(design.absorbed, kind="stable")
    edges = np.append(0, np.cumsum(np.bincount(design.absorbed)))
    columns = np.column_stack([design.basis, design.without_nuisance(labels)])[order]
    count = columns.shape[1]
    products = np.multiply(*(columns[:, each] for each in np.tril_indices(count)))
    columns, products = (
        np.ascontiguousarray(np.pad(table, ((0, 0), (0, -table.shape[1] % AT_ONCE))))
        for table in (columns, products)
    )
    by_block = len(edges) - 1, columns.shape[1] + 1
    room = (count, count), by_block, by_block, (1, products.shape[1] + 1), (2, len(order))
    return order, General(edges, columns, products, *(np.empty((*each, WIDTH)) for each in room))


@inlined
def general_fit(values: Packs, weights: Packs, fitted: Packs, model: General) -> tuple[Pack, Pack]:
    """(effect, 1 / its unscaled variance); each sample's fitted value is left in `fitted`."""
    edges, columns, count = model.edges, model.columns, len(model.inverse)
    inverse, means, sums = packs(model.inverse), packs(model.means), packs(model.sums)
    slopes = packs(model.totals)
    _invert(weights, model, inverse, means, slopes)
    for sample in range(len(weights)):
        fitted[sample] = weights[sample] * values[sample]
    for j in range(count):
        slopes[0, j] = spread(0.0)
    for block in range(len(means)):
        _dots(fitted, columns, edges[block], edges[block + 1], sums, block)
    for k in range(count):
        right = spread(0.0)
        for block in range(len(means)):
            right += sums[block, k] - means[block, k] * sums[block, -1]
        for j in range(count):
            slopes[0, j] += inverse[j, k] * right
    for block in range(len(means)):
        intercept = sums[block, -1] * means[block, -1]
        for j in range(count):
            intercept -= means[block, j] * slopes[0, j]
        for sample in range(np.uint64(edges[block]), np.uint64(edges[block + 1])):
            total = intercept
            for j in range(count):
                total += slopes[0, j] * columns[sample, j]
            fitted[sample] = total
    return slopes[0, count - 1], 1.0 / inverse[count - 1, count - 1]


@inlined
def weighted_leverage(model: General) -> Pack:
    """Σ w·leverage, where a sample has the leverage w·(1/W + (c − m)ᵀG⁻¹(c − m)).

    The weights and their squares must be in `model.weights`.
    """
    edges, count, both = model.edges, len(model.inverse), packs(model.weights)
    inverse, means, sums = packs(model.inverse), packs(model.means), packs(model.sums)
    totals, squares, trace = packs(model.totals), both[1], spread(0.0)
    _invert(both[0], model, inverse, means, totals)
    _dots(squares, model.products, 0, len(squares), totals, 0)
    for block in range(len(means)):
        _dots(squares, model.columns, edges[block], edges[block + 1], sums, block)
        trace += sums[block, -1] * means[block, -1]
    for j in range(count):
        for k in range(j + 1):
            entry = totals[0, j * (j + 1) // 2 + k]
            for block in range(len(means)):
                entry -= means[block, j] * (sums[block, k] - sums[block, -1] * means[block, k])
                entry -= means[block, k] * sums[block, j]
            trace += inverse[j, k] * entry * (1.0 if j == k else 2.0)
    return trace


@inlined
def _invert(weights: Packs, model: General, matrix: Packs, means: Packs, totals: Packs) -> None:
    """Fill in the means and G⁻¹, by Gauss–Jordan."""
    edges, count = model.edges, len(matrix)
    _dots(weights, model.products, 0, len(weights), totals, 0)
    for block in range(len(means)):
        _dots(weights, model.columns, edges[block], edges[block + 1], means, block)
        means[block, -1] = share = 1.0 / means[block, -1]
        for j in range(count):
            total = means[block, j]
            means[block, j] = total * share
            for k in range(j + 1):
                totals[0, j * (j + 1) // 2 + k] -= total * means[block, k]
    for j in range(count):
        for k in range(j + 1):
            matrix[j, k] = matrix[k, j] = totals[0, j * (j + 1) // 2 + k]
    for pivot in range(count):
        share = 1.0 / matrix[pivot, pivot]
        matrix[pivot, pivot] = spread(1.0)
        for k in range(count):
            matrix[pivot, k] *= share
        for j in range(count):
            if j != pivot:
                factor, matrix[j, pivot] = matrix[j, pivot], spread(0.0)
                for k in range(count):
                    matrix[j, k] -= factor * matrix[pivot, k]


@inlined
def _dots(vector: Packs, table: Floats, start: int, stop: int, result: Packs, row: int) -> None:
    """Σ vector × each column of the table over these samples, and last Σ vector, into the row."""
    for j in range(0, table.shape[1], AT_ONCE):
        plain = first = second = third = fourth = spread(0.0)
        for sample in range(np.uint64(start), np.uint64(stop)):
            value = vector[sample]
            plain += value
            first += value * table[sample, j]
            second += value * table[sample, j + 1]
            third += value * table[sample, j + 2]
            fourth += value * table[sample, j + 3]
        result[row, j], result[row, j + 1], result[row, j + 2] = first, second, third
        result[row, j + 3], result[row, -1] = fourth, plain
