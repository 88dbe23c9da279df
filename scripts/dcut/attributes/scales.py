"""What each attribute is computed on. Both engines start from these arrays."""

import logging
from itertools import product

import numpy as np

from dcut.arrays import Floats, Ints
from dcut.errors import InputError
from dcut.experiment import Experiment

logger = logging.getLogger(__name__)

BETA_SCALE = 1000
ROWS_AT_ONCE = 4096  # spares a whole copy of the table


def centred(values: Floats, blocks: Ints) -> Floats:
    """Each value less its feature's mean in its block; exactly 0 where a block is constant."""
    result = np.empty_like(values, order="C")
    groups = [np.flatnonzero(blocks == block) for block in np.unique(blocks)]
    for start, members in product(range(0, len(values), ROWS_AT_ONCE), groups):
        rows = slice(start, start + ROWS_AT_ONCE)
        part = values[rows].take(members, axis=1)
        part -= part[:, :1].copy()
        part -= part.mean(axis=1, keepdims=True)
        result[rows, members] = part
    return result


def sam_values(experiment: Experiment, *, log: bool = False) -> Floats:
    """Normalised values x, or log(x + 0.5), centred within blocks if there are any."""
    values = experiment.normalized()
    if log:
        if values.min() < 0:
            raise InputError(
                f"sam_log_t takes logarithms, but the table has negative values (down to "
                f"{values.min():g}). If they are logarithms already, use sam_t."
            )
        values = np.log(values + 0.5)
    return centred(values, experiment.blocks) if experiment.blocks.any() else values


def limma_values(experiment: Experiment) -> Floats:
    """The transformed values, centred within blocks.

    That changes no t, but gives a constant feature a variance of exactly 0. Otherwise, where most
    are constant, limma would estimate its prior from rounding errors.
    """
    values = centred(experiment.transformed(), experiment.blocks)
    if 2 * np.count_nonzero(values.any(axis=1)) < len(values):
        logger.warning("limma: most features are constant, which distorts its prior; filter them.")
    return values


def deseq2_counts(experiment: Experiment) -> Floats:
    """The raw counts."""
    if experiment.data_type != "counts":
        raise InputError("deseq2 models counts. For continuous data use limma.")
    if not experiment.values.any():
        raise InputError("deseq2 needs reads, but every count is 0.")
    return experiment.values


def voom_counts(experiment: Experiment) -> Floats:
    """The raw counts, or beta values times 1,000, rounded (Bei & Hong 2016)."""
    values = experiment.values
    if experiment.data_type != "counts":
        if values.min() < 0 or values.max() > 1:
            raise InputError(
                f"voom takes counts, or beta values between 0 and 1, but the table runs from "
                f"{values.min():g} to {values.max():g}. For other continuous data use limma."
            )
        values = np.rint(values * BETA_SCALE)
    if np.count_nonzero(values.any(axis=1)) < 2:
        raise InputError("voom needs at least two features above 0 to fit its variance trend.")
    if not values.any(axis=0).all():
        raise InputError("voom cannot use a sample in which every tested feature is 0.")
    return values


def fixed_library_sizes(experiment: Experiment) -> Floats | None:
    """voom's library sizes, in proportion to the size factors; None where TMM is to set them."""
    if experiment.normalization == "standard" or experiment.data_type != "counts":
        return None
    factors = experiment.size_factors
    sizes: Floats = factors * np.mean(experiment.values.sum(axis=0) / factors)
    return sizes
