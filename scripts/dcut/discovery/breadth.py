"""Evidence that a large share of the features differs between the groups."""

from typing import NamedTuple

import numpy as np

from dcut.arrays import Floats, Singles
from dcut.attributes.covariance import stratify
from dcut.attributes.sphered import sphered_test
from dcut.experiment import Experiment

ROTATIONS = 4000
CAUTION = 20  # real hidden factors follow the labels more often than random directions do
CLEAR, LIKELY = 0.001, 0.008  # p-values
OPPOSED, MOST_OPPOSED_SHARE, FEWEST_OPPOSED = 2.5, 0.02, 3


class Breadth(NamedTuple):
    """The evidence for a broad change.

    Attributes
    ----------
    pvalue
        The share of random directions along which the features spread as much as along the labels.
    widening
        How much more the central features' effects spread than the variation within the groups
        predicts. A few large changes lower `pvalue` too, but hardly raise this.
    gain
        How many times more calls the assumption of a broad change must bring to be accepted: few
        if both measures are clear, and infinitely many if neither is.
    doubt
        The chance that a hidden batch is the cause: 2/2^n that a coin splits n samples as the
        labels do, plus a multiple of `pvalue`.
    """

    pvalue: float
    widening: float
    gain: float
    doubt: float


def measure_breadth(experiment: Experiment, seed: int) -> Breadth:
    """A rotation test: directions, unlike labellings, never run out.

    A hidden factor that follows the labels roughly also shows within the groups, and both measures
    discount it; a true change follows the labels exactly.
    """
    random = np.random.default_rng(seed).normal(size=(ROTATIONS, len(experiment.design.labels)))
    labels = experiment.design.labels == experiment.design.labels[0]
    directions = experiment.design.without_nuisance(np.vstack([labels, random]))
    values, strata = stratify(experiment)
    excess, widening = np.zeros(len(directions)), 1.0
    for stratum in strata:
        excess += np.log(stratum.covariance.excess(directions))
        test = sphered_test(values[stratum.features], stratum.covariance)
        widening *= test(directions[0]).widening ** (1 / len(strata))
    pvalue = float(np.mean(excess >= excess[0]))
    gain = _needed_gain(pvalue, widening, experiment.design.residual_df())
    return Breadth(pvalue, widening, gain, 2.0 ** (1 - len(labels)) + CAUTION * pvalue)


def contradicted(called: Singles, plain: Floats, breadth: Breadth) -> bool:
    """Whether too many called scores have the opposite sign of a clear `plain` z.

    That happens when the groups differ in a factor that also varies within them, such as the purity
    of tumours: removing it removes the change and leaves differences that the features never had.
    """
    opposed = np.count_nonzero(np.sign(called) * plain < -OPPOSED)
    many = opposed >= max(FEWEST_OPPOSED, MOST_OPPOSED_SHARE * len(called))
    return bool(many and breadth.pvalue <= LIKELY)


def _needed_gain(pvalue: float, widening: float, df: int) -> float:
    # With more samples `sphered` tells changed features apart by itself, and needs less help.
    needed = float(np.interp(df, [4, 10], [1.15, 1.55]))
    if (pvalue <= CLEAR and widening >= needed) or (pvalue <= LIKELY and widening >= 1.8):
        return 1.25
    # But it also removes a change that lies along the factors, and then finds next to nothing.
    return 4.0 if pvalue <= LIKELY and widening >= 1.2 and df > 10 else np.inf
