"""The default method: its FDR and power against a known truth, and its invariances."""

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.discovery.calibration import any_change_pvalue, pooled_pvalues
from dcut.discovery.combination import learn
from dcut.discovery.pvalues import benjamini_hochberg
from dcut.discovery.tails import level_size, levels, tail_counts
from dcut_benchmark.fdr.cohorts import load_cohort, read_dataset
from dcut_benchmark.fdr.thinning import Setting, Trial, draw_trial
from dcut_benchmark.methods import score_method
from scipy import stats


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
    assert calls["true"].mean() > 1.5 * at_five_percent(drawn, attributes=["voom"])["true"].mean()


def test_a_change_of_half_the_features_is_found(data):
    calls = at_five_percent(trials(data, "montgomery-4v4-half", 5))
    assert calls["true"].mean() > 900
    assert calls["false"].sum() < 0.1 * calls["true"].sum()


def test_the_fdr_holds_in_a_large_sample_whose_changes_follow_a_hidden_factor(data):
    calls = at_five_percent(trials(data, "yeast48-20v20-tied", 4), permutations=20)
    assert calls["true"].mean() > 1500
    assert calls["false"].sum() < 0.08 * calls["true"].sum()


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
    assert ranked["pvalue"].is_monotonic_increasing
    assert ranked["padj"].is_monotonic_increasing
    assert (ranked["padj"] >= ranked["pvalue"]).all()


@pytest.mark.parametrize("name", ["montgomery-2v2-both", "montgomery-3v3x3-both"])
def test_too_small_a_design_is_refused(data, name):
    with pytest.raises(dcut.InputError, match=r"needs 7: use at least (3 v 3|4 pairs)"):
        analyze(*trials(data, name, 1)[0].frames(), block="block")


def test_a_broad_change_that_is_removed_or_left_unreported_is_noted(data):
    table, sheet = read_dataset(data, "tcga_kirc_1000")
    options = {"reference": "normal", "block": "patient", "permutations": 20}
    summary = analyze(table, sheet, attributes=["voom", "sphered"], **options).summary
    assert summary["discovery"]["broad_change"]["without_sphered"]
    assert {fold["sphered"] for fold in summary["discovery"]["weights"].values()} == {0}
    assert any("given no weight" in note for note in summary["notes"])
    notes = analyze(table, sheet, attributes=["voom"], **options).summary["notes"]
    assert any("differ overall" in note for note in notes)


def test_a_list_that_had_to_be_empty_says_so(data):
    table, sheet = trials(data, "montgomery-3v3-both", 1)[0].frames()
    result = analyze(table.iloc[:30], sheet, fdr=0.01)
    assert any("empty by construction" in note for note in result.summary["notes"])


@pytest.mark.parametrize(("features", "changed"), [(60, 6), (60, 14), (400, 2), (400, 8)])
def test_the_fdr_holds_with_few_large_changes_among_equal_variances(features, changed):
    random = np.random.default_rng(0)
    labels, blocks = np.arange(6) >= 3, np.zeros(6, int)
    truth = np.append(np.resize([1, -1], changed), np.zeros(features - changed, int))
    ids = list(map(str, range(features)))
    tables = [random.normal(size=(features, 6)) + 8 * np.outer(truth, labels) for _ in range(200)]
    calls = at_five_percent([Trial(t, ids, labels, blocks, truth, "continuous") for t in tables])
    proportions = calls["false"] / (calls["true"] + calls["false"]).clip(lower=1)
    assert proportions.mean() <= 0.055 + 2 * proportions.sem()
    assert changed < 8 or calls["true"].mean() > 0.7 * changed  # shorter lists are out of reach


def test_tail_counts_match_direct_counting():
    random = np.random.default_rng(0)
    scores = random.standard_t(3, (5, 300)).astype(np.float32)
    weights = random.random(300)
    own = levels(scores[0], 8)
    floors = level_size(own, 8)
    big = np.abs(scores[0]) > 0.01
    np.testing.assert_allclose(floors[big], np.abs(scores[0, big]), rtol=2**-8)
    direct = [((np.abs(scores) >= floor) * weights).sum() for floor in floors[big]]
    np.testing.assert_allclose(tail_counts(scores, weights, 8)[own[big]], direct)


def test_pooled_pvalues_ignore_the_permuted_scores_of_changed_features():
    scores = np.random.default_rng(1).normal(size=(41, 10_000)).astype(np.float32)
    scores[0, :3000] += 8
    scores[1:, :3000] *= 2
    pvalues, unchanged = pooled_pvalues(scores)
    np.testing.assert_allclose(pvalues[3000:], 2 * stats.norm.sf(abs(scores[0, 3000:])), atol=0.01)
    assert unchanged == pytest.approx(0.7, abs=0.03)


def test_any_change_pvalue_is_valid_for_exchangeable_labellings_with_clusters():
    random = np.random.default_rng(2)
    pvalues = []
    for _ in range(400):
        scores = random.normal(size=(40, 200))
        scores[:, :30] = random.normal(size=(40, 1)) + 0.1 * scores[:, :30]
        pvalues.append(any_change_pvalue(scores.astype(np.float32)))
    assert 0.06 < np.mean(np.array(pvalues) <= 0.1) < 0.14


def test_learning_averages_two_noisy_views_and_ignores_noise():
    random = np.random.default_rng(3)
    tables = random.normal(size=(3, 21, 20_000)).astype(np.float32)
    tables[:2, 0, :2000] += 2.2
    found = learn(list(tables), np.ones((3, 21)), np.arange(20_000) % 4, 2, 1)
    np.testing.assert_array_equal(found.weights, np.tile([0.5, 0.5, 0], (4, 1)))


def test_benjamini_hochberg_matches_scipy():
    pvalues = np.random.default_rng(4).random(200) ** 3
    adjusted = benjamini_hochberg(np.append(pvalues, np.nan))
    np.testing.assert_allclose(adjusted[:-1], stats.false_discovery_control(pvalues))
    assert np.isnan(adjusted[-1])
