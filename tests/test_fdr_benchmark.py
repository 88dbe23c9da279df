"""The thinning benchmark draws what it says and scores it rightly."""

import numpy as np
import pandas as pd
import pytest
from dcut_benchmark.fdr.cohorts import Cohort
from dcut_benchmark.fdr.runs import compare
from dcut_benchmark.fdr.thinning import Setting, draw_trial


@pytest.mark.parametrize(
    ("signal", "up", "down"), [("none", 0, 0), ("both", 50, 50), ("up", 100, 0), ("half", 250, 250)]
)
def test_thinning_changes_the_features_it_names(signal, up, down):
    flat = Cohort(np.full((1000, 9), 1e7), list(map(str, range(1000))), np.ones(1000), "counts")
    setting = Setting.parse(f"flat-3v6-{signal}")
    trial = draw_trial(flat, setting, setting.generator(0, 0))
    assert ((trial.truth == 1).sum(), (trial.truth == -1).sum()) == (up, down)
    folds = trial.values[:, 3:].mean(axis=1) / trial.values[:, :3].mean(axis=1)
    changed = trial.truth != 0
    assert (folds[~changed] == 1).all()
    assert (np.abs(folds[changed] ** trial.truth[changed] - 2.25) < 0.76).all()


def test_methods_are_compared_on_the_runs_they_share():
    runs = pd.DataFrame(
        {
            "method": ["calibrated"] * 3 + ["voom"] * 2,
            "run": [0, 1, 2, 0, 1],
            "true": [90, 0, 30, 45, np.nan],
            "false": [10, 0, 30, 0, np.nan],
        }
    )
    table = compare(runs.assign(setting="s", target=0.05)).set_index("method")
    assert table.loc["calibrated", "fdr"] == pytest.approx((0.1 + 0 + 0.5) / 3)
    assert table.loc["voom", ["runs", "failed", "ratio"]].tolist() == [1, 1, 2]
