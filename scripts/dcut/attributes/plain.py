"""The plain test of the true labelling: voom's moderated t for counts, else limma's."""

from typing import NamedTuple

import numpy as np

from dcut.attributes.native import limma
from dcut.attributes.native.linear import ratio
from dcut.attributes.native.moderation import floored, moderate
from dcut.attributes.tool_fit import ToolFit, ToolFits, testable, with_features
from dcut.attributes.welch import error_factors
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats

# The share of the other groups' degrees of freedom that t may gain. They predict most variances
# far better than the odd ones, from which false calls come.
BORROWED_DF = 0.5
FEATURES_PER_TERM = 50  # of the regression that predicts a variance from the other groups
CENTRING_ROUNDS = 20


class PlainTest(NamedTuple):
    """t = effect / error on `df` degrees of freedom; NaN where it is undefined.

    Effects and their standard errors are log2 fold changes for counts, else on the values' scale.
    """

    t: Floats
    df: float
    effects: Floats
    errors: Floats


def tool_test(fit: ToolFit) -> PlainTest:
    """The test as voom or limma reports it."""
    errors = np.sqrt(fit.moderated / fit.information)
    return PlainTest(ratio(fit.effects, errors), fit.total_df, fit.effects, errors)


def plain_test(experiment: Experiment, fits: ToolFits) -> PlainTest:
    """`tool_test`, but features that are not `testable` have t = 0 and no standard error.

    Other groups may be more or less variable than the compared ones, so their residuals are not
    pooled. They predict each feature's variance instead, and count for as much as they predict.
    """
    test, rows = tool_test(fits.pooled), testable(experiment)
    t, effects, errors = (
        np.where(rows, test.t, 0),
        test.effects,
        np.where(rows, test.errors, np.nan),
    )
    if fits.compared is None:
        return PlainTest(t, test.df, effects, errors)
    fit, effects = fits.compared, effects.copy()
    expected = _expected_variances(fit.variances, with_features(experiment, rows))
    prior_df, _, variances = moderate(fit.variances / expected, fit.df)
    t[rows], _, effects[rows], errors[rows] = tool_test(
        fit._replace(moderated=expected * variances)
    )
    most_df = fit.total_df + BORROWED_DF * (fits.pooled.df - fit.df)
    return PlainTest(t, min(fit.df + prior_df, fit.df * rows.sum(), most_df), effects, errors)


def with_own_spreads(test: PlainTest, experiment: Experiment) -> tuple[PlainTest, Floats]:
    """The test with a variance of its own for the smaller group, and the factor on each error."""
    rows, factors = test.errors > 0, np.ones(len(test.t))
    own = with_features(experiment, rows)
    factors[rows], df = error_factors(own.estimating(), test.df)
    return PlainTest(test.t / factors, df, test.effects, test.errors * factors), factors


def centre(test: PlainTest) -> float:
    """The effect that unchanged features have: the nearest mode to 0, by mean shift.

    Changes that go mostly one way bias the normalisation a little. With many samples that exceeds
    the standard errors, and would have every unchanged feature called.
    """
    defined = test.errors > 0
    effects, precision, mode = test.effects[defined], test.errors[defined] ** -2.0, 0.0
    for _ in range(CENTRING_ROUNDS):
        squares = (effects - mode) ** 2 * precision
        weights = precision * np.exp((squares.min() - squares) / 2)
        mode = float(weights @ effects / weights.sum())
    return mode


def shifted(test: PlainTest, offset: float) -> PlainTest:
    """The test once the treated samples' size factors have been multiplied by 2^offset."""
    effects = test.effects - offset
    t = np.where(test.errors > 0, ratio(effects, test.errors), test.t)
    return test._replace(t=t, effects=effects)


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
