"""The adjusted candidate: does a feature stand out once hidden factors are set aside?"""

from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from dcut.attributes.table import AttributeTable
from dcut.discovery.candidates import Candidate
from dcut.discovery.combination import combined, learn, scale_factors
from dcut.discovery.pooling import pooled_pvalues
from dcut.runtime.arrays import Bools, Floats, Singles

# The attribute that has been scaled on its unchanged features, and allows for unequal spreads.
SELF_SCALED = "sphered"
# Its least weight. Else the search for the most calls finds the statistics that hidden factors
# have inflated.
LEAST_WEIGHT = 0.75


class Combination(NamedTuple):
    """Labellings × the `defined` features' weighted sums, and their weights and scale factors."""

    scores: Singles
    defined: Bools
    weights: Floats
    factors: Floats


def defined_features(tables: dict[str, AttributeTable]) -> Bools:
    """Those that have a value of every attribute."""
    return np.asarray(~np.logical_or.reduce([np.isnan(t.observed) for t in tables.values()]))


def combine(tables: dict[str, AttributeTable], widths: Floats, cores: int) -> Combination:
    """Discriminant-Cut's weighted sum of the attributes.

    The true labelling's statistics that pool the groups' variances are divided by `widths`.
    """
    defined = defined_features(tables)
    rows, factors = [], np.ones((len(tables), len(next(iter(tables.values())).rows)))
    for number, (name, table) in enumerate(tables.items()):
        own = table.rows if defined.all() else table.rows[:, defined]
        if name != SELF_SCALED:
            if (widths != 1).any():
                own = np.vstack([own[0] / widths[defined], own[1:]], dtype=np.float32)
            factors[number] = scale_factors(own)
        rows.append(own)
    least = LEAST_WEIGHT * np.array([name == SELF_SCALED for name in tables])
    weights = learn(rows, factors, cores, least) if len(rows) > 1 else np.ones(1)
    return Combination(combined(rows, factors, weights), defined, weights, factors)


def adjusted_candidate(found: Combination, signs: Floats, margins: Floats) -> Candidate:
    """P-values from the pooled permutations, and 1 for a score z that lacks the given sign.

    Where the share r of an estimate, its margin, lies within a threshold, the score is z·(1 − r),
    and p the mean of those of z·(1 − r) and z·(1 + r), as in `threshold_test`.
    """
    whole, margins = found.scores[0].astype(float), margins[found.defined]
    score = whole * (1 - margins)
    pvalues, unchanged = pooled_pvalues(score.astype(np.float32), found.scores[1:])
    pvalues *= (1 + np.exp(log_ndtr(-abs(whole) * (1 + margins)) - log_ndtr(-abs(score)))) / 2
    agrees, columns = score * signs[found.defined] > 0, np.full((2, len(signs)), np.nan)
    columns[:, found.defined] = np.where(agrees, score, 0), np.where(agrees, pvalues, 1)
    return Candidate(columns[0], columns[1], unchanged)
