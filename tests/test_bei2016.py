"""Discriminant-Cut as published: the authors' own output, and a brute-force search."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from dcut.attributes.table import AttributeTable
from dcut.design import Design
from dcut.discovery import bei2016
from dcut.discovery.boundary import DOWN, UP, Ranking, search
from dcut.discovery.evidence import Evidence
from dcut.discovery.weights import weight_grid
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.preparation.labellings import Labellings
from scipy.stats import rankdata

ESTIMATES = {
    "median": np.median,
    "mean": np.mean,
    "ceil_mean": lambda counts: np.ceil(np.mean(counts)),
    "max_mean": lambda counts: max(np.median(counts), np.mean(counts)),
    "max_ceil_mean": lambda counts: max(np.median(counts), np.ceil(np.mean(counts))),
}
DIRECTIONS = {"up": UP, "down": DOWN}


def attributes(values, labellings, s0):
    """ranksum and sam_t by the authors' formulas: 2 × labellings × features."""
    size, samples = labellings[0].sum(), values.shape[1]
    spread = np.sqrt(size * (samples - size) * (samples + 1) / 12)
    ranksum = (labellings @ rankdata(values, axis=1).T - size * (samples + 1) / 2) / (2 * spread)
    sam_t = []
    for labels in labellings:
        y, x = values[:, labels], values[:, ~labels]
        pooled = (y.var(axis=1) * size + x.var(axis=1) * (samples - size)) / (samples - 2)
        error = np.sqrt(pooled * (1 / size + 1 / (samples - size)))
        sam_t.append((y.mean(axis=1) - x.mean(axis=1)) / (error + s0))
    return np.array([ranksum, sam_t])


@pytest.fixture(scope="module")
def authors(data, dataset):
    """Their output, the attributes on their 1 + 100 + 100 labellings, and the truth."""
    folder = data / "dc_example"
    expected = json.loads((folder / "expected.json").read_text())
    counts, samples = dataset("dc_example")
    permuted = [
        pd.read_csv(folder / f"labellings_{name}.tsv", sep="\t")[counts.columns] == 1
        for name in ("search", "calibration")
    ]
    rows = np.vstack([samples.condition[counts.columns] == "Y", *permuted])
    truth = pd.read_csv(folder / "truth.tsv.gz", sep="\t").true_de.to_numpy() == 1
    return expected, attributes(counts.to_numpy(float), rows, expected["sam_t_s0"]), rows, truth


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-12), (np.float32, 1e-7)])
@pytest.mark.parametrize("side", DIRECTIONS)
def test_every_number_of_the_authors(authors, side, dtype, tolerance):
    expected, table, _, truth = authors
    table, direction, grid = table.astype(dtype), DIRECTIONS[side], weight_grid(2, 10)
    first, second = Evidence(table[:, 0], table[:, 1:101]), Evidence(table[:, 0], table[:, 101:])
    best = search(first, grid, [0.05])[direction][0]
    boundaries = {
        "search": best,
        "calibration": Ranking(second, best.weights, direction, "median").cut(0.05),
        "ranksum_alone": search(first, grid[-1:], [0.05])[direction][0],
        "sam_t_alone": search(first, grid[:1], [0.05])[direction][0],
    }
    for stage, boundary in boundaries.items():
        theirs = expected[stage][side]
        assert boundary.weights.tolist() == list(theirs["weights"].values())
        assert boundary.cutoff == pytest.approx(theirs["cutoff"], rel=tolerance)
        assert boundary.pi0 == pytest.approx(theirs["pi0"], rel=1e-12)
        assert boundary.estimated_fdr == pytest.approx(theirs["estimated_fdr"], rel=1e-12)
        assert boundary.calls == theirs["calls"]
        assert boundary.false_positives.tolist() == theirs["false_positives_by_labelling"]
        assert np.median(boundary.false_positives) == theirs["median_false_positives"]
        scores = Ranking(first, boundary.weights, direction, "median").scores
        assert (~truth[scores >= direction * boundary.cutoff]).sum() == theirs["false_calls"]


def discover(table, mirrored=False, **options):
    tables = {
        f"a{i}": AttributeTable(rows[0], rows.astype(np.float32)) for i, rows in enumerate(table)
    }
    labellings = Labellings(np.zeros((table.shape[1], 8), bool), mirrored, table.shape[1] - 1)
    options = Options(method="bei2016", **options).resolved()
    return bei2016.discover(None, labellings, tables, options)


def test_method_gives_the_authors_calls(authors):
    expected, table, _, truth = authors
    found = discover(table)
    for side, direction in DIRECTIONS.items():
        theirs, called = expected["calibration"][side], found.calls == direction
        assert (called.sum(), (~truth[called]).sum()) == (theirs["calls"], theirs["false_calls"])
        assert found.details["search"][side]["calls"] == expected["search"][side]["calls"]
        last = np.flatnonzero(called)[np.argmin(direction * found.score[called])]
        assert found.padj[last] == pytest.approx(theirs["estimated_fdr"])
    assert (found.padj[found.calls == 0] >= 0.05).all()
    assert np.isnan(found.pvalue).all()
    assert found.notes == [bei2016.CAVEAT]
    json.dumps(found.details, allow_nan=False)


def random_table(seed, count=3, labellings=12, features=150):
    random = np.random.default_rng(seed)
    table = random.standard_t(4, (count, 1 + labellings, features))
    changed = random.integers(0, features)
    table[:, 0, :changed] += random.normal(random.normal(), 4, changed)
    return np.round(table * 2) / 2 if seed % 2 else table


def brute_force(observed, null, grid, target, estimate):
    best = (0, grid[0], None)
    for weights in grid:
        scores, permuted = (
            sum(w * t for w, t in zip(weights, x, strict=True)) for x in (observed, null)
        )
        pi0 = min(1, 2 * np.mean(scores < np.median(permuted)))
        for cutoff in np.unique(scores):
            calls = (scores >= cutoff).sum()
            if calls <= best[0]:
                break
            if pi0 * estimate((permuted >= cutoff).sum(axis=1)) / calls < target:
                best = (calls, weights, cutoff)
    return best


@pytest.mark.parametrize("estimate", ESTIMATES)
@pytest.mark.parametrize("seed", range(8))
def test_search_equals_brute_force(seed, estimate):
    count, mirrored, target = 1 + seed % 4, seed % 3 == 0, (0.05, 0.2)[seed // 4]
    table, grid = random_table(seed, count, 9 + seed), weight_grid(count, 3)
    observed, null = table[:, 0], table[:, 1:]
    found = search(Evidence(observed, null, mirrored), grid, [0.5, target], estimate, cores=2)
    null = np.concatenate([null, -null], axis=1) if mirrored else null
    for sign, (_, boundary) in found.items():
        calls, weights, cutoff = brute_force(
            sign * observed, sign * null, grid, target, ESTIMATES[estimate]
        )
        assert (boundary.calls, boundary.weights.tolist()) == (calls, weights.tolist())
        assert boundary.cutoff == (None if cutoff is None else sign * cutoff)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_estimated_fdr_of_every_score_with_ties_and_gaps(seed, mirrored, monkeypatch):
    monkeypatch.setattr("dcut.discovery.boundary.COUNTS_AT_ONCE", 100)
    random = np.random.default_rng(seed)
    table = random.normal(0.3, 1, size=(2, 6 + seed, 2100 + seed)).round(1 + seed % 2)
    table[random.random(table.shape) < 0.02] = np.nan
    ranking = Ranking(Evidence(table[:, 0], table[:, 1:], mirrored), np.full(2, 0.5), UP, "median")
    sums = np.nansum(table[:, :, ~np.isnan(table[:, 0]).any(axis=0)] / 2, axis=0)
    scores, null = sums[0], np.vstack([sums[1:], -sums[1:]]) if mirrored else sums[1:]
    pi0 = min(1, 2 * np.mean(scores < np.median(null)))
    expected = [pi0 * np.median((null >= c).sum(axis=1)) / (scores >= c).sum() for c in scores]
    np.testing.assert_allclose(ranking.fdr(ranking.scores), expected)
    assert ranking.cut(0.9).calls == (scores >= scores[np.less(expected, 0.9)].min(initial=9)).sum()


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_swapping_the_groups_flips_the_calls(seed, mirrored):
    table = random_table(seed)
    one, other = (discover(sign * table, mirrored, permutations=6, fdr=0.2) for sign in (1, -1))
    assert one.calls.any()
    assert np.array_equal(one.calls, -other.calls)
    assert np.array_equal(one.score, -other.score)
    assert np.array_equal(one.padj, other.padj)


def test_which_of_two_mirrors_was_computed_does_not_matter():
    table = random_table(2)
    flipped = table.copy()
    flipped[:, 1::2] *= -1
    assert np.array_equal(discover(table, True).padj, discover(flipped, True).padj)


def test_feature_beyond_both_boundaries_is_called_once():
    table = np.random.default_rng(0).normal(size=(2, 21, 500))
    table[0, 0, :50], table[1, 0, :50] = 9, -30
    table[0, 0, 50:100], table[1, 0, 50:100] = 30, -9
    found = discover(table)
    assert min(found.details["up"]["calls"], found.details["down"]["calls"]) >= 100
    assert found.calls[:100].tolist() == [DOWN] * 50 + [UP] * 50


def test_undefined_statistics_are_never_called():
    table = np.random.default_rng(0).normal(size=(2, 21, 500))
    table[:, 0, :50] = 20
    table[0, 0, 0], table[1, 0, 1], table[0, 3, 2] = np.nan, np.inf, np.nan
    found = discover(table)
    assert found.calls[:50].tolist() == [0, 0] + [UP] * 48
    assert np.isnan(found.padj[:2]).all() and np.isnan(found.score[:2]).all()
    with pytest.raises(InputError, match="No feature"):
        discover(table * np.nan)


def test_few_labellings_are_all_searched_and_not_recalibrated():
    experiment = Experiment(
        values=np.ones((1, 8)),
        size_factors=np.ones(8),
        design=Design.of(np.arange(8) < 4, np.zeros(8, int)),
        keys=np.zeros(1, int),
        data_type="counts",
        normalization="none",
    )
    options = Options(method="bei2016").resolved()
    assert len(bei2016.plan(experiment, options).rows) == 35
    assert len(bei2016.plan(experiment, replace(options, permutations=10)).rows) == 21
    with pytest.raises(InputError, match="cannot be permuted"):
        bei2016.plan(
            replace(experiment, design=Design.of(*[experiment.design.labels] * 2)), options
        )

    table = random_table(0, labellings=34)
    found = discover(table, permutations=20)
    assert "not recalibrated" in found.notes[1]
    assert found.details["up"] == found.details["search"]["up"]
    assert found.details["up"] == discover(table, permutations=34).details["up"]
    assert discover(table, permutations=17).details["recalibrated"]


@pytest.mark.parametrize("permutations", [10, 100])
def test_calls_at_several_targets_are_those_of_separate_runs(permutations):
    table = np.random.default_rng(1).normal(size=(2, 21, 500))
    table[:, 0, :100] += np.repeat([2.5, -2.5], 50)
    targets = [0.01, 0.1, 0.3]
    tables = {name: AttributeTable(rows[0], rows) for name, rows in zip("ab", table, strict=True)}
    labellings = Labellings(rows=np.zeros((21, 1), bool), available=20, mirrored=False)
    options = Options(permutations=permutations)
    together = bei2016.calls_at(labellings, tables, options, targets)
    for calls, target in zip(together, targets, strict=True):
        assert np.array_equal(calls, discover(table, permutations=permutations, fdr=target).calls)
    assert len({np.count_nonzero(calls) for calls in together}) == 3
