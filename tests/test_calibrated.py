"""The default method on real samples: its FDR and power, and its invariances."""

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut_benchmark.fdr.cohorts import load_cohort, read_dataset
from dcut_benchmark.fdr.own_methods import BASELINE, own_calls
from dcut_benchmark.fdr.thinning import Setting, draw_trial
from dcut_benchmark.methods import score_method


def trials(data, name, runs):
    setting = Setting.parse(name)
    cohort = load_cohort(data, setting.cohort)
    return [draw_trial(cohort, setting, setting.generator(0, run)) for run in range(runs)]


def at_five_percent(drawn, **options):
    return pd.DataFrame([score_method(trial, **options)[1] for trial in drawn])


def analyze(table, sheet, reference="a", **options):
    return dcut.analyze(table, sheet, reference=reference, cores=1, **options)


def test_the_default_rarely_calls_without_signal_and_bei2016_often_does(data):
    drawn = trials(data, "montgomery-4v4-none", 40)
    # A method that holds exceeds 6 of 40 less than once in 200.
    assert (at_five_percent(drawn)["false"] > 0).sum() <= 6
    assert (at_five_percent(drawn[:20], method="bei2016")["false"] > 0).sum() > 6


def test_the_default_holds_its_fdr_and_finds_more_than_voom(data):
    drawn = trials(data, "montgomery-4v4-both", 25)
    calls = at_five_percent(drawn)
    proportions = calls["false"] / (calls["true"] + calls["false"]).clip(lower=1)
    assert proportions.mean() <= 0.055 + 2 * proportions.sem()
    voom = [np.sum(own_calls(t, parts=False)[BASELINE][0][t.truth != 0] <= 0.05) for t in drawn]
    assert calls["true"].mean() > 1.5 * np.mean(voom)


def test_a_change_of_half_the_features_is_found(data):
    calls = at_five_percent(trials(data, "montgomery-4v4-half", 5))
    assert calls["true"].mean() > 900
    assert calls["false"].sum() < 0.1 * calls["true"].sum()


def test_the_fdr_holds_in_a_large_sample_whose_changes_follow_a_hidden_factor(data):
    drawn = trials(data, "yeast48-20v20-tied", 20)
    calls = at_five_percent(drawn)
    proportions = calls["false"] / (calls["true"] + calls["false"])
    assert calls["true"].mean() > 1500
    assert proportions.mean() <= 0.055 + 2 * proportions.sem()


@pytest.mark.parametrize(
    ("name", "size", "block"),
    [
        ("yeast48", 30, None),
        ("tcga_kirc_1000", 16, "patient"),
        ("tcga_kirc_1000", 69, "patient"),
        ("tcga_kirc_1000", 69, None),
    ],
)
def test_real_broad_changes_are_found_in_the_direction_of_the_data(data, name, size, block):
    table, sheet = read_dataset(data, name)
    sheet = sheet.groupby("condition").head(size)
    found = analyze(table, sheet, sheet["condition"].min(), block=block, permutations=20).table
    called = found[found["padj"] <= 0.05]
    assert len(called) > 0.8 * (found["voom"].abs() > 2.5).sum()
    assert (called["score"] * called["voom"] < 0).mean() < 0.01
    assert (called["score"] * called["log2FoldChange"] > 0).all()


@pytest.mark.parametrize(
    "name", ["montgomery-3v3-both", "montgomery-3v6-half", "montgomery-6v6x2-both"]
)
def test_order_and_label_swap(data, name):
    table, sheet = trials(data, name, 1)[0].frames()
    result = analyze(table, sheet, block="block", fdr=0.1).table
    assert result["padj"].nunique() > 100

    shuffled = table.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    again = analyze(shuffled, sheet.sample(frac=1, random_state=3), block="block", fdr=0.1).table
    pd.testing.assert_frame_equal(again.loc[result.index], result, check_exact=True)

    swapped = analyze(table, sheet, reference="b", block="block", fdr=0.1).table
    np.testing.assert_array_equal(swapped[["score", "sphered"]], -result[["score", "sphered"]])
    np.testing.assert_array_equal(swapped["padj"], result["padj"])


@pytest.mark.parametrize("name", ["montgomery-6v6-both", "montgomery-3v3-half"])
def test_lists_are_nested(data, name):
    frames = trials(data, name, 1)[0].frames()
    strict, loose = (analyze(*frames, fdr=fdr).table.dropna() for fdr in (0.01, 0.1))
    np.testing.assert_array_equal(strict["padj"], loose["padj"])
    np.testing.assert_array_equal(loose["call"] != "none", loose["padj"] <= 0.1)
    ranked = loose.loc[loose["score"].abs().sort_values(ascending=False).index]
    assert ranked["padj"].is_monotonic_increasing
    assert (ranked["padj"] >= ranked["pvalue"]).all()


@pytest.mark.parametrize("name", ["yeast48-3v3of100-both", "singh2002-6v6-both"])
def test_panels_and_independent_features_keep_most_of_vooms_calls(data, name):
    found = [(own_calls(t, parts=False), t.truth != 0) for t in trials(data, name, 15)]
    ours, voom = (
        sum(np.sum(calls[method][0][changed] <= 0.05) for calls, changed in found)
        for method in ("calibrated", BASELINE)
    )
    assert ours >= 0.85 * voom > 0


def test_a_call_has_the_sign_of_its_fold_change_in_skewed_tumours(dataset):
    table, sheet = dataset("neuroblastoma_mycn")
    found = analyze(table, sheet, sheet["condition"].min()).table
    called = found[found["padj"] <= 0.05]
    assert len(called) > 1000 and "CPS1" in found.index
    assert (called["call"].map({"up": 1, "down": -1}) * called["log2FoldChange"] > 0).all()
