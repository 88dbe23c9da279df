"""What each attribute is computed on. Both engines start from these arrays."""

import logging

import numpy as np

from dcut.design import Design, Labelling
from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats

logger = logging.getLogger(__name__)

BETA_SCALE = 1000


def sam_values(experiment: Experiment) -> Floats:
    """The normalised values, centred within blocks if there are any."""
    return _within_blocks(experiment.normalized(), experiment.design)


def sam_log_values(experiment: Experiment) -> Floats:
    """log(normalised value + 0.5), centred likewise."""
    values = experiment.normalized()
    if values.min() < 0:
        raise InputError(
            f"sam_log_t takes logarithms, but the table has negative values (down to "
            f"{values.min():g}). If they are logarithms already, use sam_t."
        )
    return _within_blocks(np.log(values + 0.5), experiment.design)


def rank_values(compared: Experiment) -> Floats:
    """What `ranksum` ranks: `sam_values`, or the transformed values less any further nuisance."""
    if not compared.design.adjusts:
        return sam_values(compared)
    residuals = compared.design.without_nuisance(compared.transformed())
    return residuals.astype(np.float32).astype(np.float64)  # rounding errors must not break ties


def rank_weights(labels: Labelling, compared: Design) -> Floats:
    """u / (2·sd) for the tested column u less the nuisance, with sd² = uᵀu·n(n + 1)/12.

    The sum of ranks under these weights is Wilcoxon's statistic if u is two groups' indicator.
    """
    contrast, samples = compared.without_nuisance(labels), len(labels)
    if not compared.can_test(labels):  # only other groups connect the two
        return np.zeros(samples)
    weights: Floats = contrast / np.sqrt(contrast @ contrast * samples * (samples + 1) / 3)
    return weights


def _within_blocks(values: Floats, design: Design) -> Floats:
    return design.without_nuisance(values) if design.blocks.any() else values


def limma_values(experiment: Experiment) -> Floats:
    """The transformed values without the nuisance.

    That changes no t, but gives a constant feature a variance of exactly 0. Otherwise, where most
    are constant, limma would estimate its prior from rounding errors.
    """
    values = experiment.design.without_nuisance(experiment.transformed())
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
