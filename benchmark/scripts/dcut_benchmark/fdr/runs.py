"""Runs of the thinning benchmark, and the comparison of their methods."""

from pathlib import Path

import pandas as pd

from dcut_benchmark.fdr.cohorts import load_cohort
from dcut_benchmark.fdr.own_methods import own_calls
from dcut_benchmark.fdr.peers import PEERS, peer_padj
from dcut_benchmark.fdr.thinning import Setting, draw_trial
from dcut_benchmark.methods import score_method
from dcut_benchmark.scoring import score, summarize

OWN_METHOD = "calibrated"


def score_runs(data: Path, name: str, method: str, runs: range, seed: int) -> pd.DataFrame:
    """Calls of `calibrated`, `bei2016` or all R `peers`; a run has the same data for each."""
    setting = Setting.parse(name)
    cohort = load_cohort(data, setting.cohort)
    rows = []
    for run in runs:
        trial = draw_trial(cohort, setting, setting.generator(seed, run))
        if method == "peers":
            scored = {p: score(peer_padj(p, trial), trial.truth) for p in PEERS[trial.data_type]}
        elif method == OWN_METHOD:
            calls = own_calls(trial, parts=False)
            scored = {name: score(padj, trial.truth) for name, (padj, _) in calls.items()}
        else:
            scored = {method: score_method(trial, method=method)}
        rows += [
            {"setting": name, "run": run, "method": tool, **row}
            for tool, calls in scored.items()
            for row in calls
        ]
    return pd.DataFrame(rows)


def compare(runs: pd.DataFrame) -> pd.DataFrame:
    """`summarize`, with `ratio`: calibrated's true calls over the method's, on the same runs."""
    keys = ["setting", "target", "run"]
    own = runs.loc[runs["method"] == OWN_METHOD, [*keys, "true"]].rename(columns={"true": "own"})
    paired = runs.dropna().merge(own, on=keys)
    sums = paired.groupby(["setting", "method", "target"])[["own", "true"]].sum()
    ratio = (sums["own"] / sums["true"].where(sums["true"] > 0)).rename("ratio")
    return summarize(runs).merge(ratio.reset_index(), how="left")
