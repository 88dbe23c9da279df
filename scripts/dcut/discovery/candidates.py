"""The FDR of a candidate's lists, and the choice between the two candidates."""

from typing import NamedTuple

import numpy as np

from dcut.discovery.pvalues import benjamini_hochberg
from dcut.runtime.arrays import Floats

CHARGE = 0.6  # false calls, times ∛features / df²
UNMISTAKABLE = 0.005  # expected false calls; a list with fewer is charged in proportion
BROAD = 2.8  # the squared inflation factor from which the longer list is simply taken
CORRELATED = 0.1  # real replicates reach this correlation between features, simulated ones not
RESERVE = 1 / 3  # the most of the target FDR that the adjusted candidate leaves unspent
SPARSE = 0.02  # the share of called features at which it leaves half as much
LEVELS = (0.05, 0.1, 0.25)  # the lists are compared at the first of these with any call


class Candidate(NamedTuple):
    """One test of all features: a signed statistic and its p-value, or NaN; and their π0."""

    score: Floats
    pvalue: Floats
    unchanged: float


class Choice(NamedTuple):
    """The FDR at which the lists were compared, their lengths there, and the winner."""

    level: float
    calls: dict[str, int]
    chosen: str


def exposure_to_factors(correlation: float, without: Floats, given: Floats) -> float:
    """How far hidden factors must be guarded against, from 0 to 1.

    Independent features have none. And they seldom move a feature past a threshold, so this falls
    with the share of the calls that it leaves: the p-values are those `without` and `given` it.
    """
    before, after = (np.sum(benjamini_hochberg(p) <= LEVELS[0]) for p in (without, given))
    return float(min(correlation / CORRELATED, 1) * (1 + after) / (1 + before))


def charge(features: int, df: float, exposure: float) -> float:
    """The false calls that every list is charged for, beyond those that its p-values predict.

    Correlated features come in clusters, such as the Y chromosome, and one can follow the groups by
    chance. That is likelier among few samples, and the clusters are larger among many features.
    """
    return float(CHARGE * np.cbrt(features) / df**2 * exposure)


def required_lead(inflation: float, exposure: float) -> float:
    """How many times the adjusted candidate's calls the plain one must exceed: (2.8/λ²)², or 1.

    A hidden factor that follows the groups lengthens the plain list, but seldom raises λ.
    """
    return float(max(BROAD / inflation**2, 1) ** (2 * exposure))


def false_discovery_rates(candidate: Candidate, charged: float) -> Floats:
    """`padj`. Of the r strongest of m features, v = π0·m·p are expected to be false, and the FDR is
    (v + charge·min(1, v/0.005)) / r, made monotone and never below p."""
    order = np.argsort(candidate.pvalue)[: np.count_nonzero(~np.isnan(candidate.pvalue))]
    pvalues = candidate.pvalue[order]
    false = candidate.unchanged * len(order) * pvalues
    false += charged * np.minimum(false / UNMISTAKABLE, 1)
    rates = np.minimum.accumulate((false / np.arange(1, len(order) + 1))[::-1])[::-1]
    padj = np.full(len(candidate.pvalue), np.nan)
    padj[order] = np.clip(rates, pvalues, 1)
    return padj


def reserve(padj: Floats, exposure: float) -> float:
    """The share of the target that the adjusted candidate, with this `padj`, leaves unspent.

    It pays for the few experiments in which a hidden factor passes for a broad change, so that the
    plain list is taken. That list is the more false, the fewer features truly change.
    """
    called = np.mean(padj[~np.isnan(padj)] <= LEVELS[0])
    return float(RESERVE * exposure / (1 + called / SPARSE))


def with_reserve(padj: Floats, exposure: float) -> Floats:
    """`padj`, raised so that every list keeps the `reserve`."""
    return np.minimum(padj / (1 - reserve(padj, exposure)), 1)


def choose(padj: dict[str, Floats], lead: float) -> Choice:
    """`plain` if its list is over `lead` times as long as the `adjusted` one, or both are empty."""
    for level in LEVELS:
        calls = {name: int(np.count_nonzero(rates <= level)) for name, rates in padj.items()}
        if any(calls.values()):
            plain = calls["plain"] > lead * calls.get("adjusted", 0)
            return Choice(level, calls, "plain" if plain else "adjusted")
    return Choice(level, calls, "plain")
