"""Each step of the default method, and the whole of it, on data with a known truth."""

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.attributes.plain import PlainTest, centre
from dcut.attributes.table import AttributeTable
from dcut.discovery.adjusted import adjusted_candidate, combine
from dcut.discovery.candidates import (
    Candidate,
    charge,
    choose,
    false_discovery_rates,
    required_lead,
    with_reserve,
)
from dcut.discovery.combination import combined, learn, scale_factors
from dcut.discovery.pooling import pooled_pvalues
from dcut.discovery.pvalues import benjamini_hochberg, unchanged_share
from dcut.discovery.tails import levels, tail_counts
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


def test_the_unchanged_share_is_recovered():
    pvalues = np.append(np.random.default_rng(0).random(7000), [*np.zeros(3000), np.nan])
    assert unchanged_share(pvalues) == pytest.approx(0.7, abs=0.02)


def test_the_centre_is_that_of_the_unchanged_features_when_changes_go_one_way():
    random = np.random.default_rng(0)
    errors = random.uniform(0.02, 0.2, 5000)
    effects = random.normal(-0.05, errors) + np.append(random.uniform(0.5, 2, 1500), np.zeros(3500))
    assert centre(t_statistics(effects, errors)) == pytest.approx(-0.05, abs=0.005)


def rates(pvalues, unchanged, charged):
    return false_discovery_rates(Candidate(pvalues, pvalues, unchanged), charged)


def test_without_a_charge_the_rates_are_storeys_q_values():
    pvalues = np.random.default_rng(1).random(2000) ** 4
    expected = np.maximum(0.6 * stats.false_discovery_control(pvalues), pvalues)
    np.testing.assert_allclose(rates(pvalues, 0.6, 0), expected)


def test_the_charge_weighs_on_short_lists_but_lets_an_unmistakable_feature_through():
    short, long = (np.append(np.full(n, 1e-5 * n), np.ones(1000 - n)) for n in (5, 500))
    assert rates(short, 1, 0.5)[0] == pytest.approx((0.05 + 0.5) / 5)
    assert rates(long, 1, 0.5)[0] == pytest.approx((5 + 0.5) / 500)
    assert rates(np.append(1e-10, short[1:]), 1, 0.5)[0] < 1e-4


@settings(max_examples=50, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**32), st.integers(1, 200), st.floats(0.1, 1), st.floats(0, 3))
def test_rates_rise_with_p_and_with_the_charge_whatever_the_order(seed, count, unchanged, charged):
    random = np.random.default_rng(seed)
    pvalues = np.where(random.random(count) < 0.1, np.nan, random.random(count).round(2) ** 6)
    padj, order = rates(pvalues, unchanged, charged), random.permutation(count)
    np.testing.assert_array_equal(np.isnan(padj), np.isnan(pvalues))
    assert not (np.diff(padj[np.argsort(pvalues)]) < 0).any()
    assert not (padj < rates(pvalues, unchanged, 0)).any() and not (padj < pvalues).any()
    np.testing.assert_array_equal(rates(pvalues[order], unchanged, charged), padj[order])


@pytest.mark.parametrize(
    ("plain", "adjusted", "inflation", "exposure", "expected"),
    [
        ((0.01, 78), (0.01, 10), 1, 1, (0.05, "adjusted")),
        ((0.01, 79), (0.01, 10), 1, 1, (0.05, "plain")),
        ((0.01, 11), (0.01, 10), 2, 1, (0.05, "plain")),
        ((0.01, 11), (0.01, 10), 1, 0, (0.05, "plain")),
        ((0.01, 1), (0.08, 99), 1, 1, (0.05, "plain")),
        ((0.2, 99), (0.08, 1), 1, 1, (0.1, "adjusted")),
        ((0.3, 1), (0.3, 99), 1, 1, (0.25, "plain")),
    ],
)
def test_the_choice_follows_the_manual(plain, adjusted, inflation, exposure, expected):
    padj = {"plain": np.full(plain[1], plain[0]), "adjusted": np.full(adjusted[1], adjusted[0])}
    choice = choose(padj, required_lead(inflation, exposure))
    assert (choice.level, choice.chosen) == expected


@pytest.mark.parametrize(("calls", "exposure", "factor"), [(0, 1, 1.5), (2, 1, 1.2), (2, 0, 1)])
def test_the_reserve_follows_the_manual(calls, exposure, factor):
    padj = np.repeat([0.01, 0.5, 0.9, np.nan], [calls, 99 - calls, 1, 50])
    np.testing.assert_allclose(with_reserve(padj, exposure), np.minimum(factor * padj, 1))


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
    pvalues, unchanged = pooled_pvalues(scores[0], scores[1:])
    np.testing.assert_allclose(pvalues[3000:], 2 * stats.norm.sf(abs(scores[0, 3000:])), atol=0.01)
    assert unchanged == pytest.approx(0.7, abs=0.03)
    assert (np.diff(pvalues[:10]) < 0).all()


def test_the_adjusted_candidate_seldom_calls_a_cluster_that_happens_to_follow_the_labels():
    random, called, none = np.random.default_rng(5), [], np.zeros(12_000)
    for _ in range(100):
        rows = random.normal(size=(10, 12_000))
        rows[:, :12] = 3 * random.standard_t(3, (10, 1)).clip(-1.5, 1.5) + 0.1 * rows[:, :12]
        sums = combine({"sphered": AttributeTable(rows[0], rows.astype(np.float32))}, none + 1, 1)
        found = adjusted_candidate(sums, np.sign(rows[0]), none)
        called.append([false_discovery_rates(found, c).min() for c in (charge(12_000, 4, 1), 0)])
    charged, free = np.sum(np.array(called) <= 0.05, axis=0)
    assert charged <= stats.binom.isf(0.01, 100, 0.05) and charged < free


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
        options = {"reference": "control", "permutations": 15, "cores": 1}
        padj = dcut.analyze(drawn["counts"], drawn["samples"], **options).table["padj"]
        shares.append(1 - padj.index[padj <= 0.05].isin(drawn["truth"].index).mean())
    assert np.mean(shares) <= 0.055 + 2 * stats.sem(shares)


@pytest.mark.parametrize(
    ("chosen", "changes", "factors"),
    [
        ("adjusted", some(100, 2000, 3), 1.5),
        ("plain", np.random.default_rng(1).normal(0, 2, 2000), 0.3),
    ],
)
def test_each_candidate_finds_its_own_kind_of_change_and_gives_all(chosen, changes, factors):
    result = analyze(experiment(0, (6, 6), changes, factors=factors))
    table, details = result.table, result.summary["discovery"]
    levels = {"plain": 0.05, "adjusted": 0.05 / (1 - details["adjusted"]["reserve"])}
    counts = {name: (table[f"padj_{name}"] <= level).sum() for name, level in levels.items()}
    assert (details["chosen"], details["calls"]) == (chosen, counts)
    assert counts[chosen] > max(30, min(counts.values()))
    assert all(f"{count:,}" in details["reason"] for count in counts.values())
    np.testing.assert_array_equal(table["padj"], table[f"padj_{chosen}"])
    assert set(table["view"][table["padj"] <= 0.05]) <= {chosen, "both"}


def test_one_sided_changes_move_estimates_and_p_values_together():
    changes = np.append(np.linspace(0.2, 1.5, 35), np.zeros(65))
    random, labels = np.random.default_rng(0), np.arange(80) >= 40
    counts = random.poisson(
        1000 * np.exp(np.outer(changes, labels) + random.normal(0, 0.1, (100, 80)))
    )
    trial = Trial(counts, list(map(str, range(100))), labels, 0 * labels, changes, "counts")
    result, limma = analyze(trial), analyze(trial, method="voom").table
    table, summary = result.table, result.summary
    assert limma["log2FoldChange"][35:].mean() < -0.02 < table["log2FoldChange"][35:].mean() < 0.02
    shift = limma["log2FoldChange"] - table["log2FoldChange"]
    np.testing.assert_allclose(shift, summary["centring"])
    t = table["log2FoldChange"] / table["lfcSE"]
    np.testing.assert_allclose(table["score"], t)
    np.testing.assert_allclose(
        table["pvalue"], 2 * stats.t.sf(abs(t), summary["discovery"]["plain"]["df"]), atol=1e-299
    )


def test_a_threshold_changes_the_list_gradually_and_its_calls_exceed_it():
    drawn, lists = simulate(), []
    for threshold in (0, 1e-9, 0.1, 0.5):
        options = {"reference": "control", "lfc_threshold": threshold, "cores": 1}
        table = dcut.analyze(drawn["counts"], drawn["samples"], **options).table
        lists.append(called := table[table["padj"] <= 0.05])
        signs = called["call"].map({"up": 1, "down": -1})
        assert (signs * called["log2FoldChange"] > threshold).all()
    assert lists[0].index.equals(lists[1].index)
    assert len(lists[1]) > len(lists[2]) > len(lists[3]) > 0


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
    result = analyze(trial, fdr=0.01, transform="none")  # so that -200 is no stray value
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
