"""Each step of the default method, and the whole of it, on data with a known truth."""

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.attributes.plain import PlainTest
from dcut.attributes.table import AttributeTable
from dcut.discovery import adjusted_view as adjusted
from dcut.discovery import plain_view as plain
from dcut.discovery.combination import combined, learn, scale_factors
from dcut.discovery.pooling import any_change_pvalue, pooled_pvalues
from dcut.discovery.pvalues import benjamini_hochberg, unchanged_share
from dcut.discovery.tails import levels, tail_counts
from dcut.discovery.view import View, join
from dcut.example import simulate
from dcut_benchmark.fdr.thinning import Trial
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats


def t_statistics(effects, errors, df=50):
    return PlainTest(effects / errors, df, effects, errors)


def experiment(seed, sizes, changes, *, factors=0.0, blocks=None):
    """Normal values with unequal variances, and three hidden factors of the given strength."""
    random, labels, count = (
        np.random.default_rng(seed),
        np.repeat([False, True], sizes),
        len(changes),
    )
    values = random.normal(size=(count, len(labels))) * random.lognormal(0, 0.3, (count, 1))
    values += factors * random.normal(size=(count, 3)) @ random.normal(size=(3, len(labels)))
    values += np.outer(changes, labels)
    blocks = np.zeros(len(labels), int) if blocks is None else np.array(blocks)
    ids = [f"g{row:04}" for row in range(count)]
    return Trial(values, ids, labels, blocks, np.sign(changes).astype(int), "continuous")


def analyze(trial, **options):
    given = {"reference": "a", "block": "block", "data_type": trial.data_type, "cores": 1}
    return dcut.analyze(*trial.frames(), **given | options)


def some(changed, count, size):
    return np.append(np.resize([size, -size], changed), np.zeros(count - changed))


def test_benjamini_hochberg_matches_scipy():
    pvalues = np.random.default_rng(4).random(200) ** 3
    adjusted = benjamini_hochberg(np.append(pvalues, np.nan))
    np.testing.assert_allclose(adjusted[:-1], stats.false_discovery_control(pvalues))
    assert np.isnan(adjusted[-1])


def test_caution_doubles_a_lone_calls_fdr_and_spares_long_lists():
    pvalues = np.append([1e-9, *np.full(399, 1e-4)], np.ones(600))
    ratios = benjamini_hochberg(pvalues, caution=1) / benjamini_hochberg(pvalues)
    np.testing.assert_allclose(ratios[[0, 399]], [2, 1.05])


def test_the_unchanged_share_is_recovered():
    pvalues = np.append(np.random.default_rng(0).random(7000), [*np.zeros(3000), np.nan])
    assert unchanged_share(pvalues) == pytest.approx(0.7, abs=0.02)


def test_the_centre_is_that_of_the_unchanged_features_when_changes_go_one_way():
    random = np.random.default_rng(0)
    errors = random.uniform(0.02, 0.2, 5000)
    effects = random.normal(-0.05, errors) + np.append(random.uniform(0.5, 2, 1500), np.zeros(3500))
    assert plain.centre(t_statistics(effects, errors)) == pytest.approx(-0.05, abs=0.005)


def test_without_correlation_the_plain_view_gives_storeys_q_values():
    t = np.random.default_rng(1).standard_t(50, 1000) + np.append(np.full(200, 4), np.zeros(800))
    t = np.append(t, -t)  # so that the centre is 0
    view = plain.plain_view(t_statistics(t, np.ones(2000)), 8, widening=1, correlation=0).view
    pvalues = 2 * stats.t.sf(abs(t), 50)
    expected = 2 * np.mean(pvalues > 0.5) * stats.false_discovery_control(pvalues)
    np.testing.assert_allclose(view.padj, np.maximum(expected, pvalues), rtol=2e-3)


def test_the_plain_share_rises_without_a_jump_and_sooner_in_larger_designs():
    test = t_statistics(np.linspace(-3, 3, 50), np.ones(50))
    widenings = np.linspace(0.8, 2.5, 171)
    small, large = (
        np.array([plain.plain_view(test, df, w, 0.3).share for w in widenings]) for df in (4, 14)
    )
    assert (small[0], small[-1]) == (large[0], large[-1]) == plain.SHARES
    assert (small <= large).all() and 0 <= np.diff(large).min() <= np.diff(large).max() < 0.05


def test_wide_labellings_are_scaled_down_and_narrow_ones_not_up():
    widths = np.array([3, 0.5, 1, 1, 2, 1])
    table = np.random.default_rng(0).normal(size=(6, 20_000)) * widths[:, None]
    table[:, 0] = np.nan
    factors = scale_factors(table.astype(np.float32))
    np.testing.assert_allclose(factors, 1 / np.maximum(widths, 1), rtol=0.03)


def test_learning_averages_two_noisy_views_and_ignores_noise():
    tables = np.random.default_rng(3).normal(size=(3, 21, 20_000)).astype(np.float32)
    tables[:2, 0, :2000] += 2.2
    factors = np.ones((3, 21))
    weights = learn(list(tables), factors, 1)
    np.testing.assert_array_equal(weights, [0.5, 0.5, 0])
    np.testing.assert_allclose(
        combined(tables, factors, weights), tables[:2].mean(axis=0), atol=1e-6
    )


def test_tail_counts_match_direct_counting():
    random = np.random.default_rng(0)
    scores = random.standard_t(3, (5, 300)).astype(np.float32)
    weights = random.random(300)
    own = levels(scores[0], 8)
    direct = np.array([((np.abs(scores) >= size) * weights).sum() for size in np.abs(scores[0])])
    lower = np.array(
        [((np.abs(scores) >= s / (1 + 2**-8)) * weights).sum() for s in abs(scores[0])]
    )
    big = np.abs(scores[0]) > 0.01
    found = tail_counts(scores, weights, 8)[own]
    assert (direct - 1e-9 <= found).all() and (found <= lower + 1e-9)[big].all()


def test_pooled_pvalues_ignore_the_permuted_scores_of_changed_features_and_have_no_floor():
    scores = np.random.default_rng(1).normal(size=(41, 10_000)).astype(np.float32)
    scores[0, :3000] += 8
    scores[1:, :3000] *= 2
    scores[0, :10] = np.arange(20, 30)
    pvalues, unchanged = pooled_pvalues(scores)
    np.testing.assert_allclose(pvalues[3000:], 2 * stats.norm.sf(abs(scores[0, 3000:])), atol=0.01)
    assert unchanged == pytest.approx(0.7, abs=0.03)
    assert (np.diff(pvalues[:10]) < 0).all()


def test_any_change_pvalue_is_valid_for_exchangeable_labellings_with_clusters():
    random = np.random.default_rng(2)
    pvalues = []
    for _ in range(400):
        scores = random.normal(size=(40, 200))
        scores[:, :30] = random.normal(size=(40, 1)) + 0.1 * scores[:, :30]
        pvalues.append(any_change_pvalue(scores.astype(np.float32)))
    assert 0.06 < np.mean(np.array(pvalues) <= 0.1) < 0.14


def test_the_adjusted_view_seldom_calls_a_cluster_that_happens_to_follow_the_labels():
    random, called = np.random.default_rng(5), []
    for _ in range(200):
        rows = random.normal(size=(10, 600))
        rows[:, :30] = 3 * random.standard_t(3, (10, 1)) + 0.1 * rows[:, :30]
        table = AttributeTable(rows[0], rows.astype(np.float32))
        called.append(
            adjusted.adjusted_view({"sphered": table}, any_change_pvalue(rows), 1).view.padj.min()
            <= 0.05
        )
    assert sum(called) <= stats.binom.isf(0.01, 200, 0.05)


@settings(max_examples=50, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**32), st.integers(1, 200))
def test_joined_views_rank_by_the_lower_padj_whatever_the_order(seed, count):
    random, views = np.random.default_rng(seed), []
    for share in (0.5, 1):
        z = np.where(random.random(count) < 0.1, np.nan, random.normal(0, 2, count).round(1))
        pvalues = 2 * stats.norm.sf(abs(z))
        views.append(View(z, pvalues, benjamini_hochberg(pvalues) / share))
    score, _, padj = join(views)
    np.testing.assert_array_equal(padj, np.minimum(np.fmin(views[0].padj, views[1].padj), 1))
    signed = np.flatnonzero(np.nan_to_num(score))
    assert (np.diff(padj[signed[np.argsort(-abs(score[signed]))]]) >= 0).all()
    order = random.permutation(count)
    again = join([View(*(part[order] for part in view)) for view in views])
    np.testing.assert_array_equal(again.statistic, score[order])


@pytest.mark.parametrize(
    ("sizes", "changes", "factors"),
    [
        ((3, 3), some(10, 600, 10), 0),
        ((6, 6), some(60, 600, 3), 0.5),
        ((6, 6), some(300, 600, 3), 0.5),
        ((5, 5), np.zeros(600), 0.5),
        ((20, 20), some(10, 40, 3), 0.5),
    ],
)
def test_the_fdr_holds(sizes, changes, factors):
    shares, found = [], []
    for seed in range(40):
        trial = experiment(seed, sizes, changes, factors=factors)
        calls = analyze(trial, permutations=15).table["call"].map({"up": 1, "down": -1}).dropna()
        right = calls == pd.Series(trial.truth, trial.ids)[calls.index]
        shares.append((~right).sum() / max(len(calls), 1))
        found.append(right.sum())
    assert np.mean(shares) <= 0.055 + 2 * stats.sem(shares)
    assert np.mean(found) >= 0.5 * np.count_nonzero(changes)


def test_the_fdr_holds_over_draws_of_the_example():
    shares = []
    for drawn in map(simulate, range(60)):
        options = {"reference": "control", "attributes": "sphered", "permutations": 15, "cores": 1}
        padj = dcut.analyze(drawn["counts"], drawn["samples"], **options).table["padj"]
        shares.append(1 - padj.index[padj <= 0.05].isin(drawn["truth"].index).mean())
    assert np.mean(shares) <= 0.055 + 2 * stats.sem(shares)


def test_each_view_finds_its_own_kind_of_change():
    hidden = analyze(experiment(0, (6, 6), some(100, 2000, 3), factors=1.5)).table["view"]
    assert (hidden == "adjusted").sum() > 30 > (hidden == "plain").sum()
    broad = experiment(0, (6, 6), np.random.default_rng(1).normal(0, 2, 2000), factors=0.3)
    views = analyze(broad).table["view"]
    assert (views == "plain").sum() > 500 > (views == "adjusted").sum()


@pytest.mark.parametrize(
    ("sizes", "blocks"),
    [
        ((2, 2), None),
        ((2, 3), None),
        ((3, 3), None),
        ((3, 3), [0, 1, 2] * 2),
        ((3, 3), [0, 0, 1, 0, 1, 1]),
        ((2, 2), [0, 1] * 2),
    ],
)
def test_small_designs_run_and_call_a_lone_knockout(sizes, blocks):
    trial = experiment(0, sizes, np.append(-200, np.zeros(999)), factors=0.3, blocks=blocks)
    result = analyze(trial, fdr=0.01)
    assert result.table["call"].iloc[0] == "down"
    assert any("true FDR can exceed" in note for note in result.summary["notes"])


def test_the_strongest_features_do_not_tie_and_no_call_opposes_the_difference():
    changes = np.random.default_rng(0).normal(0, 4, 2000)
    table = analyze(experiment(1, (4, 4), changes, factors=1, blocks=[0, 1, 2, 3] * 2)).table
    top = table.sort_values("score", key=abs, ascending=False)
    assert top["padj"].is_monotonic_increasing and (top["padj"] >= top["pvalue"]).all()
    assert top["score"].is_unique and top["pvalue"].head(100).is_unique
    called = table[table["view"] != "none"]
    assert called.index.equals(table.index[table["padj"] <= 0.05]) and len(called) > 100
    assert (np.sign(called["score"]) * called["limma"] > 0).all()
