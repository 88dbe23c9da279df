"""The plain test of the true labelling: voom's moderated t for counts, else limma's."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtri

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
SMALLEST = 1e-300  # a p-value of 0 has no logarithm and no normal score


class PlainTest(NamedTuple):
    """t = effect / error on `df` degrees of freedom; NaN where it is undefined.

    Effects and their standard errors are log2 fold changes for counts, else on the values' scale.
    In a joint test, t is the normal score of F's p-value, the effect is the largest one, and
    `profile` has a row for each.
    """

    t: Floats
    df: float
    effects: Floats
    errors: Floats
    profile: Floats | None = None


def tool_test(fit: ToolFit) -> PlainTest:
    """The test as voom or limma reports it."""
    errors = np.sqrt(fit.moderated / fit.information)
    t = ratio(fit.effects, errors)
    if fit.correlation is None:
        return PlainTest(t, fit.total_df, fit.effects, errors)
    return _f_test(fit, np.einsum("ij,ij->j", t, np.linalg.solve(fit.correlation, t)))


def plain_test(experiment: Experiment, fits: ToolFits) -> PlainTest:
    """`tool_test`, but features that are not `testable` have t = 0 and no standard error.

    Other groups may be more or less variable than the compared ones, so their residuals are not
    pooled. They predict each feature's variance instead, and count for as much as they predict.

    limma's F takes the coefficients' correlation to be that without weights, and so misses genes
    that are nearly silent in the reference. This F has each feature's own.
    """
    test, rows = tool_test(fits.pooled), testable(experiment)
    if (joint := fits.pooled).covariances is not None:
        solved = np.linalg.solve(joint.covariances, joint.effects.T[..., None])[..., 0]
        test = _f_test(joint, ratio(np.einsum("ji,ij->i", joint.effects, solved), joint.moderated))
    t, effects, errors = (
        np.where(rows, test.t, 0),
        test.effects,
        np.where(rows, test.errors, np.nan),
    )
    if fits.compared is None:
        return test._replace(t=t, errors=errors)
    fit, effects = fits.compared, effects.copy()
    expected = _expected_variances(fit.variances, with_features(experiment, rows))
    prior_df, _, variances = moderate(fit.variances / expected, fit.df)
    t[rows], _, effects[rows], errors[rows], _ = tool_test(
        fit._replace(moderated=expected * variances)
    )
    most_df = fit.total_df + BORROWED_DF * (fits.pooled.df - fit.df)
    return PlainTest(t, min(fit.df + prior_df, fit.df * rows.sum(), most_df), effects, errors)


def with_own_spreads(test: PlainTest, experiment: Experiment) -> tuple[PlainTest, Floats]:
    """The test with a variance of its own for the smaller group, and the factor on each error."""
    rows, factors = test.errors > 0, np.ones(len(test.t))
    own = with_features(experiment, rows)
    factors[rows], df = error_factors(own.estimating(), test.df)
    return test._replace(t=test.t / factors, df=df, errors=test.errors * factors), factors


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


def centred_jointly(fit: ToolFit) -> tuple[ToolFit, list[float]]:
    """A joint fit with the `centre` of each coefficient subtracted, and those centres."""
    rows = zip(fit.effects, fit.information, strict=True)
    single = (fit._replace(effects=b, information=i, correlation=None) for b, i in rows)
    centres = [centre(tool_test(each)) for each in single]
    return fit._replace(effects=fit.effects - np.array(centres)[:, None]), centres


def _f_test(fit: ToolFit, squares: Floats) -> PlainTest:
    count, finite = len(fit.effects), np.isfinite(fit.total_df)
    pvalues = fdtrc(count, fit.total_df, squares / count) if finite else chdtrc(count, squares)
    largest = np.abs(fit.effects).argmax(axis=0), np.arange(len(squares))
    errors = np.sqrt(fit.moderated / fit.information[largest])
    score = -ndtri(np.maximum(pvalues, SMALLEST) / 2)
    return PlainTest(score, np.inf, fit.effects[largest], errors, fit.effects)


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
