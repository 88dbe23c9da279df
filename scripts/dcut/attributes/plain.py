"""The plain test of the true labelling: voom's moderated t for counts, else limma's."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dcut.arrays import Bools, Floats
from dcut.attributes.native import limma, voom
from dcut.attributes.native.linear import Fit, ratio
from dcut.attributes.native.moderation import floored, moderate
from dcut.experiment import Experiment, remembered

# With fewer reads in the compared groups, voom would take their library sizes for a change.
FEWEST_READS = 15
# The share of the other groups' degrees of freedom that t may gain. They predict most variances
# far better than the odd ones, from which false calls come.
BORROWED_DF = 0.5
FEATURES_PER_TERM = 50  # of the regression that predicts a variance from the other groups


class PlainTest(NamedTuple):
    """t = effect / error on `df` degrees of freedom; NaN where it is undefined.

    Effects and their standard errors are log2 fold changes for counts, else on the values' scale.
    """

    t: Floats
    df: float
    effects: Floats
    errors: Floats


def plain_test(experiment: Experiment) -> PlainTest:
    """The test that calls and standard errors rest on. For two groups it is `pooled_test`,
    but features that are not `testable` have t = 0 and no standard error.

    Other groups may be more or less variable than the compared ones, so their residuals are not
    pooled. They predict each feature's variance instead, and count for as much as they predict.
    """
    if not experiment.design.estimating.all():
        return _borrowing_test(experiment)
    test, rows = pooled_test(experiment), testable(experiment)
    return test._replace(t=np.where(rows, test.t, 0), errors=np.where(rows, test.errors, np.nan))


@remembered
def pooled_test(experiment: Experiment) -> PlainTest:
    """The tool's own test on all samples, by the native engine, which agrees with R to rounding."""
    fit = _fit(experiment, experiment)
    return _moderated(fit, np.ones(len(fit.effects)))


def testable(experiment: Experiment) -> Bools:
    """False for features with hardly a read in the compared groups, or in one arm of them."""
    design = experiment.design
    if experiment.data_type != "counts":
        return np.ones(len(experiment.values), bool)
    arms = [design.compared & (design.arm == arm) for arm in np.unique(design.arm)]
    return np.asarray((experiment.values @ np.transpose(arms)).min(axis=1) >= FEWEST_READS)


@remembered
def _borrowing_test(experiment: Experiment) -> PlainTest:
    rows = testable(experiment)
    t, effects, errors = np.zeros(len(rows)), np.zeros(len(rows)), np.full(len(rows), np.nan)
    if not rows.any():
        return PlainTest(t, np.inf, effects, errors)
    whole = replace(experiment, values=experiment.values[rows], keys=experiment.keys[rows])
    fit = _fit(whole.compared(), experiment)
    found = _moderated(fit, _expected_variances(fit.variances, whole))
    t[rows], effects[rows], errors[rows] = found.t, found.effects, found.errors
    further = experiment.design.residual_df() - fit.df
    most_df = fit.df + moderate(fit.variances, fit.df).prior_df + BORROWED_DF * further
    return PlainTest(t, min(found.df, most_df), effects, errors)


def _fit(part: Experiment, study: Experiment) -> Fit:
    """Of the study's samples or its compared ones. voom's trend takes two features with reads."""
    counts, tested = part.data_type == "counts", part.design.tested
    if counts and np.count_nonzero(part.values.any(axis=1)) >= 2:
        sizes = voom.library_sizes(study)
        model, unit = (
            voom.model(part, sizes if part is study else sizes[study.design.compared]),
            1.0,
        )
    else:
        model, unit = limma.model(part), np.log(2) if counts else 1.0
    if tested[0]:  # so that swapping the groups flips the sign exactly
        tested, unit = ~tested, -unit
    fit = model(tested)
    return fit._replace(effects=fit.effects / unit, variances=fit.variances / unit**2)


def _moderated(fit: Fit, expected: Floats) -> PlainTest:
    """The variances are shrunk towards a multiple of the `expected` ones."""
    prior_df, _, variances = moderate(fit.variances / expected, fit.df)
    errors = np.sqrt(expected * variances / fit.information)
    df = min(fit.df + prior_df, fit.df * len(errors))  # the pooled df at most, as in limma
    return PlainTest(ratio(fit.effects, errors), float(df), fit.effects, errors)


def _expected_variances(variances: Floats, whole: Experiment) -> Floats:
    """Regress log variances on the other groups' moderated ones and a curve in the mean's rank.

    What the other groups add to the residual squares is independent of the compared groups' own.
    If all groups vary alike the slope is 1, and the prior gains their degrees of freedom.
    """
    every, own = (limma.model(each)(each.design.tested) for each in (whole, whole.compared()))
    df, terms = every.df - own.df, min(len(variances) // FEATURES_PER_TERM, 3)
    if df < 1 or terms < 1:
        return np.ones(len(variances))
    others = floored((every.variances * every.df - own.variances * own.df).clip(0) / df)
    means = whole.transformed() @ ~whole.design.compared
    curve = np.vander(np.searchsorted(np.sort(means), means) / len(means), terms)
    predictor = np.log(moderate(others / _fitted(others, curve), df).variances)
    return _fitted(floored(variances), np.column_stack([curve, predictor]))


def _fitted(variances: Floats, terms: Floats) -> Floats:
    return np.asarray(np.exp(terms @ (np.linalg.pinv(terms) @ np.log(variances))))
