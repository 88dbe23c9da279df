"""The benchmark of FDR and power draws what it says and scores it rightly."""

import numpy as np
import pandas as pd
import pytest
from dcut_benchmark.fdr.cohorts import Cohort
from dcut_benchmark.fdr.contrast_runs import by_study, judge, pooled
from dcut_benchmark.fdr.contrasts import RealContrast, draw_from_contrast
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


def known_contrast():
    """Twelve pairs without noise but for a trace: feature i changes by (i − 50) / 50 in logs."""
    labels, changes = np.arange(24) >= 12, (np.arange(100) - 50) / 50
    logs = 16 + np.outer(changes, labels) + 1e-4 * (np.arange(24) % 12)
    return RealContrast(
        np.exp(logs).round(), logs, list(map(str, range(100))), labels, np.arange(24) % 12
    ), changes


@pytest.mark.parametrize(
    ("name", "changed"),
    [("3v3-real", 99), ("4v4x4-real", 99), ("3v3-transplanted21", 21), ("5v5-none", 0)],
)
def test_draws_from_a_contrast_carry_its_changes(name, changed):
    (contrast, changes), setting = known_contrast(), Setting.parse(f"known-{name}")
    trial = draw_from_contrast(contrast, setting, setting.generator(0, 0))
    logs = np.log(trial.values)
    found = logs[:, trial.labels].mean(axis=1) - logs[:, ~trial.labels].mean(axis=1)
    strongest = np.argsort(-abs(changes))[:changed]
    np.testing.assert_allclose(found, changes * np.isin(np.arange(100), strongest), atol=0.01)
    np.testing.assert_array_equal(trial.truth[strongest], np.sign(changes[strongest]))
    if "x" in name:  # the unchanged feature has the same count in both samples of a pair
        np.testing.assert_array_equal(*np.split(trial.values[50], 2))


def test_wrong_signs_count_twice_in_real_draws_and_gains_are_geometric_means():
    signs, truth = np.ones(10), np.append(-1, np.ones(9))
    assert judge(signs, truth, real=True) == {"true": 8, "fdp": 0.2}
    assert judge(signs, truth, real=False) == {"true": 9, "fdp": 0.1}
    runs = pd.DataFrame(
        {
            "study": ["a", "a", "b", "b"],
            "method": ["calibrated", "voom_native"] * 2,
            "true": [350, 30, 0, 30],
            "fdp": [0.1, 0, 0, 0],
        }
    ).assign(design="3v3", signal="real", target=0.05, run=0)
    row = pooled(by_study(runs)).query("method == 'calibrated'").iloc[0]
    assert row[["gain", "lowest_gain", "under_half", "fdr"]].tolist() == pytest.approx(
        [1.5, 0.25, 0.5, 0.05]
    )
