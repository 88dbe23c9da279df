"""What every method returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from dcut.attributes.plain import PlainTest
from dcut.runtime.arrays import Floats, Ints


class Cutoff(NamedTuple):
    """The features of `part` are called where direction × score ≥ direction × `score`."""

    part: int
    direction: int
    score: float


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A boundary among the attributes, on the score Σ weight × factor × attribute.

    Attributes
    ----------
    parts, weights
        A name and a row of weights for all features; or two, for those that lean up and down.
    factors
        Attributes × labellings, or None if the attributes are taken as they are.
    """

    parts: list[str]
    weights: Floats
    factors: Floats | None = None
    cutoffs: list[Cutoff]


def two_sided(weights: Floats, called: Floats, factors: Floats | None = None) -> Rule:
    """The rule that calls the scores at least as large in size as any of the `called` ones."""
    least = float(np.abs(called).min(initial=np.inf))
    cutoffs = [Cutoff(0, way, way * least) for way in (1, -1) if len(called)]
    return Rule(parts=["weight"], weights=weights[None], factors=factors, cutoffs=cutoffs)


def calls_at(fdr: float, padj: Floats, score: Floats) -> Ints:
    """The sign of each score whose `padj` is within the target, else 0."""
    return np.where(padj <= fdr, np.sign(score), 0).astype(np.int64)


@dataclass(frozen=True, kw_only=True)
class Discovery:
    """One value per tested feature; NaN where a value is undefined.

    Attributes
    ----------
    score
        The statistic that the calls rest on; positive means higher in the treatment group.
    calls
        +1 for up (or changed, in a joint test), −1 for down, 0 for no call.
    called_from
        The lowest target FDR at which the feature is called, if the weights stay as they are.
    rule
        What the method learned among the attributes, for the report's plots; None if the calls do
        not come from that.
    details
        The same and more in JSON's types, for the summary.
    notes
        Sentences that limit the result, for the log, the summary and the report.
    test, centring
        The estimates and standard errors that the calls agree with, if the method has any; and
        what it has subtracted from the estimates.
    candidates
        For a method that chooses between tests: each one's `padj`.
    by_attribute
        Computes, for each attribute, `called_from` if it stood in place of the combination.
    """

    score: Floats
    pvalue: Floats
    padj: Floats
    calls: Ints
    called_from: Floats
    rule: Rule | None
    details: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    test: PlainTest | None = None
    centring: float | list[float] = 0.0
    candidates: dict[str, Floats] = field(default_factory=dict)
    by_attribute: Callable[[], dict[str, Floats]] = dict
