"""Scored runs become means, intervals, and comparisons on the runs that two methods share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from dcut_benchmark.bei2016.settings import DC, Setting
from dcut_benchmark.scoring import SLACK, false_share, summarize

KEYS = ["setting", "method", "target"]
FEWEST_CALLS = 0.5


@dataclass(frozen=True)
class Mean:
    """A mean of `runs` values, with Student's 95% interval; NaN where there are too few."""

    value: float
    low: float
    high: float
    runs: int

    @classmethod
    def of(cls, values: "pd.Series[float]") -> "Mean":
        values = values.dropna()
        mean, error = values.agg(["mean", "sem"])
        half = float(stats.t.ppf(0.975, len(values) - 1)) * error
        return cls(mean, mean - half, mean + half, len(values))


def join_runs(batches: list[pd.DataFrame]) -> pd.DataFrame:
    """One table. A run that two experiments share has the same seed in both, and counts once."""
    joined = pd.concat([batch for batch in batches if len(batch)] or batches[:1])
    return joined.drop_duplicates([key for key in (*KEYS, "run") if key in joined])


def summary(calls: pd.DataFrame) -> pd.DataFrame:
    """`scoring.summarize`, with the setting's parts; `controlled`, the paper's rule of a true FDR
    of at most 1.1 × target; and `dc_true_calls`, those of DC T+R+NB on the method's own runs."""
    shared = ["setting", "target", "run"]
    dc = calls.loc[calls["method"] == DC, [*shared, "true"]].rename(columns={"true": "dc"})
    both = calls.merge(dc, how="left", on=shared)
    both["dc"] = both["dc"].where(both["true"].notna())
    more = both.groupby(KEYS, as_index=False).agg(
        dc_true_calls=("dc", "mean"), seconds=("seconds", "mean"), problem=("problem", "first")
    )
    table = summarize(calls).drop(columns="holds").merge(more)
    settings = [Setting.parse(name) for name in table["setting"]]
    return table.assign(
        controlled=table["fdr"] <= SLACK * table["target"],
        data=[setting.data for setting in settings],
        size=[setting.size for setting in settings],
        changes=["{} up, {} down".format(*s.changes) if s.changes else "" for s in settings],
    )


def usable(table: pd.DataFrame) -> "pd.Series[bool]":
    """The rows of `summary` that the paper would show: the FDR is controlled, with a true call."""
    return table["controlled"] & (table["true_calls"] >= FEWEST_CALLS)


def per_run(calls: pd.DataFrame, setting: str, target: float, column: str = "true") -> pd.DataFrame:
    """Runs × methods. The column `fdp` is the false discovery proportion."""
    rows = calls[(calls["setting"] == setting) & (calls["target"] == target)]
    return rows.assign(fdp=false_share(rows)).pivot(index="run", columns="method", values=column)


def discovery_curves(calls: pd.DataFrame, ranks: pd.DataFrame, setting: str) -> pd.DataFrame:
    """Each method's mean true FDR when, in every run, it calls as many features as DC T+R+NB does
    at each target. Between the stored lengths of a list, its false calls are interpolated."""
    dc = calls[(calls["setting"] == setting) & (calls["method"] == DC)].dropna(subset="true")
    dc = dc.assign(calls=dc["true"] + dc["false"])[["run", "method", "target", "calls", "false"]]
    ranks = ranks[(ranks["setting"] == setting) & ranks["run"].isin(dc["run"])]
    stored, parts = ranks.filter(regex=r"^\d+$"), [dc]
    lengths = np.r_[0, stored.columns.astype(int)]
    for run, method, false in zip(ranks["run"], ranks["method"], stored.to_numpy(), strict=True):
        own = dc[dc["run"] == run]
        between = np.interp(own["calls"], lengths, np.r_[0, false], right=np.nan)
        parts.append(own.assign(method=method, false=between))
    points = pd.concat(parts).dropna()
    points["fdr"] = points["false"] / points["calls"].clip(lower=1)
    return points.groupby(["method", "target"], sort=False, as_index=False).agg(
        runs=("run", "count"), calls=("calls", "mean"), fdr=("fdr", "mean")
    )
