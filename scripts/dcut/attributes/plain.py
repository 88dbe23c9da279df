"""The plain test of the true labelling: voom's moderated t for counts, else limma's."""

from typing import NamedTuple

import numpy as np

from dcut.arrays import Floats
from dcut.attributes.native import limma, voom
from dcut.attributes.native.linear import ratio
from dcut.attributes.native.moderation import moderate
from dcut.experiment import Experiment


class PlainTest(NamedTuple):
    """t = effect / error on `df` degrees of freedom; NaN where it is undefined.

    Effects and their standard errors are log2 fold changes for counts, else on the values' scale.
    """

    t: Floats
    df: float
    effects: Floats
    errors: Floats


def plain_test(experiment: Experiment) -> PlainTest:
    """The test, by the native engine, which agrees with R to rounding.

    Counts with fewer than two features, too few for voom's trend, are tested by limma.
    """
    counts = experiment.data_type == "counts"
    weighted = counts and np.count_nonzero(experiment.values.any(axis=1)) >= 2
    fit = (voom if weighted else limma).model(experiment)(experiment.design.tested)
    prior_df, _, variances = moderate(fit.variances, fit.df)
    unit = np.log(2) if counts and not weighted else 1.0
    effects, errors = fit.effects / unit, np.sqrt(variances / fit.information) / unit
    df = min(fit.df + prior_df, fit.df * len(effects))  # the pooled df at most, as in limma
    return PlainTest(ratio(effects, errors), float(df), effects, errors)
