"""Weighted least squares with columns beyond the blocks' means, for a pack of features.

The columns are made orthogonal under the weights, to the blocks and to each other in turn
(Gram–Schmidt). With the tested column last, its coefficient and information are those of the whole
model. The cost grows with the square of the columns, but not with the blocks.
"""

from typing import NamedTuple

import numpy as np

from dcut.arrays import Floats, Ints
from dcut.attributes.native.simd import WIDTH, Pack, Packs, exponent, mantissa, packs, spread
from dcut.attributes.native.special import LOG_2, log
from dcut.design import Design, Labelling
from dcut.jit import inlined


class General(NamedTuple):
    """One labelling's columns × samples, and room for the work of one thread.

    Attributes
    ----------
    edges
        Block b has the samples from edges[b] up to edges[b + 1].
    orthogonal
        Packs: the columns once orthogonal, and one more row for the values.
    inverses
        Packs: 1 / the weighted sum of squares of each orthogonal column, then of each block.
    weights
        Packs: a weight per sample, for a caller that has no room of its own.
    """

    edges: Ints
    columns: Floats
    orthogonal: Floats
    inverses: Floats
    weights: Floats


def general_layout(labels: Labelling, design: Design) -> tuple[Ints, General]:
    """The samples in the order of their blocks, and the model in that order."""
    order = np.argsort(design.absorbed, kind="stable")
    edges = np.append(0, np.cumsum(np.bincount(design.absorbed)))
    columns = np.vstack([design.basis.T, design.without_nuisance(labels)]).take(order, axis=1)
    count, samples = columns.shape
    room = (count + 1, samples), (count + len(edges) - 1,), (samples,)
    return order, General(edges, columns, *(np.empty((*shape, WIDTH)) for shape in room))


@inlined
def general_fit(values: Packs, weights: Packs, fitted: Packs, model: General) -> tuple[Pack, Pack]:
    """(effect, 1 / its unscaled variance); each sample's fitted value is left in `fitted`."""
    rows, inverses, count = packs(model.orthogonal), packs(model.inverses), len(model.columns)
    _orthogonalise(weights, model.edges, model.columns, rows, inverses)
    for sample in range(len(weights)):
        rows[count, sample] = values[sample]
    effect = _sweep(count, count, weights, model.edges, rows, inverses)
    for sample in range(len(weights)):
        fitted[sample] = values[sample] - rows[count, sample]
    return effect, 1.0 / inverses[count - 1]


@inlined
def determinant(weights: Packs, model: General) -> tuple[Pack, Pack]:
    """log det(XᵀWX), and Σ w·h for the leverages h, which gives its derivative."""
    edges, count = model.edges, len(model.columns)
    rows, inverses = packs(model.orthogonal), packs(model.inverses)
    _orthogonalise(weights, edges, model.columns, rows, inverses)
    product, doublings, total = spread(1.0), spread(0.0), spread(0.0)
    for term in range(len(inverses)):
        product *= inverses[term]
        doublings, product = doublings + exponent(product), mantissa(product)
    for block in range(len(edges) - 1):
        for sample in range(edges[block], edges[block + 1]):
            share = inverses[count + block]
            for column in range(count):
                share += rows[column, sample] * rows[column, sample] * inverses[column]
            total += weights[sample] * weights[sample] * share
    return -(log(product) + doublings * LOG_2), total


@inlined
def _orthogonalise(
    weights: Packs, edges: Ints, columns: Floats, rows: Packs, inverses: Packs
) -> None:
    count = len(columns)
    for block in range(len(edges) - 1):
        total = spread(0.0)
        for sample in range(edges[block], edges[block + 1]):
            total += weights[sample]
        inverses[count + block] = 1.0 / total
    for column in range(count):
        for sample in range(len(weights)):
            rows[column, sample] = spread(columns[column, sample])
        _sweep(column, count, weights, edges, rows, inverses)
        total = spread(0.0)
        for sample in range(len(weights)):
            total += weights[sample] * rows[column, sample] * rows[column, sample]
        inverses[column] = 1.0 / total


@inlined
def _sweep(row: int, count: int, weights: Packs, edges: Ints, rows: Packs, inverses: Packs) -> Pack:
    """Take the blocks and all earlier rows out of this one; returns the last coefficient."""
    slope = spread(0.0)
    for block in range(len(edges) - 1):
        total = spread(0.0)
        for sample in range(edges[block], edges[block + 1]):
            total += weights[sample] * rows[row, sample]
        mean = total * inverses[count + block]
        for sample in range(edges[block], edges[block + 1]):
            rows[row, sample] -= mean
    for earlier in range(row):
        total = spread(0.0)
        for sample in range(len(weights)):
            total += weights[sample] * rows[earlier, sample] * rows[row, sample]
        slope = total * inverses[earlier]
        for sample in range(len(weights)):
            rows[row, sample] -= slope * rows[earlier, sample]
    return slope
