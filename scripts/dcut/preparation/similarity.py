"""How alike the samples are. Values are features × samples, on a scale where sums make sense."""

import numpy as np

from dcut.design import Design
from dcut.preparation.effects import mean_difference
from dcut.runtime.arrays import Bools, Floats, Ints


def principal_components(values: Floats) -> tuple[Floats, Floats]:
    """The samples' first two components (2 × samples), and the share of the variance in each."""
    deviations = values - values.mean(axis=1, keepdims=True)
    # A row of zeros changes nothing, but gives a single feature a second component.
    _, sizes, axes = np.linalg.svd(np.pad(deviations, ((0, 1), (0, 0))), full_matrices=False)
    components, variances = axes[:2] * sizes[:2, None], sizes**2
    # An axis has no direction of its own: the farthest sample is put on its positive side.
    farthest = components[[0, 1], np.abs(components).argmax(axis=1)]
    return components * np.sign(farthest)[:, None], variances[:2] / (variances.sum() or 1)


def correlations(values: Floats) -> Floats:
    """Pearson's r of each two samples; NaN for a sample with one value throughout."""
    deviations = values - values.mean(axis=0)
    lengths = np.linalg.norm(deviations, axis=0)
    deviations /= np.where(lengths > 0, lengths, np.nan)
    return np.asarray(np.clip(deviations.T @ deviations, -1, 1))


def distances(values: Floats) -> Floats:
    """The root mean square difference of each two samples."""
    deviations = values - values.mean(axis=1, keepdims=True)
    products = deviations.T @ deviations / len(values)
    squares = np.diag(products)
    return np.asarray(np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 0)))


def without_blocks(values: Floats, labels: Bools, blocks: Ints) -> Floats:
    """The values less the blocks' terms in the model value ~ block + group, centred on 0."""
    design = Design.of(labels, blocks)
    if not design.can_test(labels):  # only other groups connect the two
        design = Design.of(labels)
    effects = np.outer(mean_difference(values, design), labels - labels.mean())
    return design.without_nuisance(values - effects) + effects
