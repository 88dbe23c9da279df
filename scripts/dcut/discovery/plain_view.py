"""The plain view: do the groups differ in a feature, by its moderated t?"""

from typing import NamedTuple

import numpy as np

from dcut.attributes.native.linear import ratio
from dcut.attributes.plain import PlainTest
from dcut.discovery.pvalues import benjamini_hochberg, t_test, threshold_test, unchanged_share
from dcut.discovery.view import View

SHARES = (0.5, 1.25)  # of the target FDR, at the two ends of RAMP
RAMP = (1.2, 3.0)  # of log(widening) × the residual degrees of freedom
MOST_DF = 12  # more do not make the widening much more certain
CORRELATED = 0.1  # real replicates reach this correlation between features, simulated ones not
CENTRING_ROUNDS = 20


class Plain(NamedTuple):
    """The view, Storey's π0, and the view's share of the target FDR."""

    view: View
    unchanged: float
    share: float


def ordinary_view(test: PlainTest, threshold: float = 0) -> View:
    """The test as voom or limma reports it, with Benjamini and Hochberg's adjustment."""
    pvalues = threshold_test(test, threshold)
    return View(test.t, pvalues, benjamini_hochberg(pvalues))


def plain_view(test: PlainTest, df: int, widening: float, correlation: float) -> Plain:
    """For t = (effect − centre) / error, the r strongest features have the FDR π0·p·m/r.

    Hidden factors make that too low in two ways, each allowed for as far as features correlate.
    They fatten the far tail of t, on which short lists rest: hence a factor 1 + 1/√r. And they can
    follow the groups, so the view's share of the target is small, unless the features spread more
    than the replicates predict.
    """
    t = np.where(test.errors > 0, ratio(test.effects - centre(test), test.errors), test.t)
    pvalues = t_test(t, test.df)
    unchanged, hidden = unchanged_share(pvalues), min(correlation / CORRELATED, 1)
    ramp = np.interp(np.log(widening) * min(df, MOST_DF), RAMP, SHARES)
    share = float(hidden * ramp + (1 - hidden))
    padj = unchanged * benjamini_hochberg(pvalues, caution=hidden) / share
    # Where nearly all features change, the centre is arbitrary, and must not make a call alone.
    uncentred = t_test(np.where(t * test.t > 0, test.t, 0), test.df)
    return Plain(View(t, pvalues, np.maximum(padj, uncentred)), unchanged, share)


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
