"""How a claim is judged: by where a 95% interval lies."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from dcut_benchmark.bei2016.comparison import Mean

NOT_RUN = "not run"
FEWEST_VALUES = 5  # with fewer, an interval decides nothing


@dataclass(frozen=True)
class Finding:
    """Our number with its interval; how many runs, genes or seeds it rests on; the verdict."""

    ours: str
    n: int
    reproduces: str


MISSING = Finding("", 0, NOT_RUN)


def verdict(yes: bool, no: bool) -> str:
    return "yes" if yes else "no" if no else "undecided"


def interval(mean: Mean, digits: str) -> str:
    """As in `12.3 (11.0 to 13.6)`; one value has no interval."""
    limits = f" ({mean.low:{digits}} to {mean.high:{digits}})" if mean.runs > 1 else ""
    return f"{mean.value:{digits}}{limits}"


def share(flags: "np.typing.ArrayLike") -> Mean:
    """The share that is true, with Wilson's interval."""
    hits, total = int(np.count_nonzero(flags)), np.size(flags)
    return Mean(hits / total, *binomtest(hits, total).proportion_ci(method="wilson"), total)


def equals(mean: Mean, paper: float, digits: str = ".1f") -> Finding:
    """`yes` if the interval holds the paper's number."""
    return _judged(mean, interval(mean, digits), mean.low <= paper <= mean.high, True)


def above(mean: Mean, limit: float, digits: str) -> Finding:
    """`yes` if the interval is above the limit, and `no` if it is not above it anywhere."""
    return _judged(mean, interval(mean, digits), mean.low > limit, mean.high <= limit)


def at_most(mean: Mean, limit: float, digits: str) -> Finding:
    """The reverse of `above`."""
    return _judged(mean, interval(mean, digits), mean.high <= limit, mean.low > limit)


def beats(runs: pd.DataFrame, first: str, second: str) -> Finding:
    """Whether the first column is larger than the second, on the rows that have both."""
    both = runs.reindex(columns=[first, second]).dropna()
    lead = Mean.of(both[first] - both[second])
    text = f"{both[first].mean():.1f} v {both[second].mean():.1f}, {interval(lead, '+.1f')}"
    return _judged(lead, text, lead.low > 0, lead.high <= 0)


def _judged(mean: Mean, text: str, yes: bool, no: bool) -> Finding:
    if not mean.runs:
        return MISSING
    enough = mean.runs >= FEWEST_VALUES
    return Finding(text, mean.runs, verdict(yes and enough, no and enough))
