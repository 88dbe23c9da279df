"""The report's comparison of samples, on planted and on documented faults."""

import numpy as np
import pandas as pd
import pytest
from dcut.diagnostics.sample_checks import check_samples
from dcut.preparation import similarity, suspects
from dcut.preparation.study import load_study
from dcut.validation import parse_options
from running import small_study
from scipy.spatial.distance import pdist, squareform

NOTHING = {"swapped": [], "outlying": [], "shallow": []}


def study_of(counts, samples, reference="control", **options):
    return load_study(counts, samples, parse_options({"reference": reference, **options}))


def named(*arguments, **options):
    return study_of(*arguments, **options).suspects


def simulated(size, seed, batch=0.0, pairs=0.0):
    """A fifth of 1,000 genes change; optionally two batches, or a shared level in each pair."""
    random = np.random.default_rng(seed)
    treated, number = np.arange(2 * size) >= size, np.arange(2 * size) % size
    logs = random.normal(6, 1, (1000, 1)) + random.normal(0, 0.2, (1000, 2 * size))
    logs[:200] += np.outer(random.normal(0, 1, 200), treated)
    logs += np.outer(random.normal(0, batch, 1000), number == 0)
    logs += random.normal(0, pairs, (1000, size))[:, number]
    ids = [f"s{sample:02}" for sample in range(2 * size)]
    condition = np.where(treated, "treated", "control")
    samples = pd.DataFrame({"condition": condition, "pair": number, "batch": number == 0}, ids)
    return pd.DataFrame(random.poisson(np.exp(logs)), columns=ids), samples


def test_measures_of_similarity():
    random = np.random.default_rng(0)
    values = random.normal(size=(50, 9)) + random.normal(0, 3, (50, 1))
    np.testing.assert_allclose(similarity.correlations(values), np.corrcoef(values.T))
    expected = squareform(pdist(values.T)) / np.sqrt(50)
    np.testing.assert_allclose(similarity.distances(values), expected, atol=1e-7)

    components, shares = similarity.principal_components(values)
    variances, loadings = np.linalg.eigh(np.cov(values))
    projected = loadings[:, :-3:-1].T @ (values - values.mean(axis=1, keepdims=True))
    np.testing.assert_allclose(np.abs(components), np.abs(projected))
    np.testing.assert_allclose(shares, variances[:-3:-1] / variances.sum())

    labels, blocks = np.array([0, 0, 1, 0, 1, 1, 1, 0, 1], bool), np.repeat([0, 1, 2], [3, 4, 2])
    design = np.column_stack([np.eye(3)[blocks], labels])
    adjusted = values - (design[:, :3] @ np.linalg.lstsq(design, values.T)[0][:3]).T
    adjusted -= adjusted.mean(axis=1, keepdims=True)
    np.testing.assert_allclose(similarity.without_blocks(values, labels, blocks), adjusted)


def test_a_sample_has_no_part_in_the_discriminant_that_places_it():
    random = np.random.default_rng(1)
    labels, everyone = np.arange(14) < 6, np.ones(14, bool)
    values = random.normal(size=(80, 14)) + np.outer(random.normal(size=80), labels)
    left_out = [suspects.positions(values, labels, np.arange(14) != i)[i] for i in range(14)]
    np.testing.assert_allclose(suspects.positions(values, labels, everyone), left_out)


@pytest.mark.parametrize("size", [3, 4, 6, 20])
@pytest.mark.parametrize("seed", range(3))
def test_planted_faults_are_named_and_clean_data_raise_nothing(size, seed):
    counts, samples = simulated(size, seed)
    first, last = samples.index[[0, -1]]
    assert named(counts, samples) == NOTHING

    exchanged = counts.rename(columns={first: last, last: first})
    assert named(exchanged, samples) == {**NOTHING, "swapped": [first, last]}

    random = np.random.default_rng(seed)
    degraded = random.poisson(counts[first] * random.lognormal(0, 0.7, len(counts)))
    assert named(counts.assign(**{first: degraded}), samples) == {**NOTHING, "outlying": [first]}
    thinned = random.binomial(counts[last], 0.1)
    assert named(counts.assign(**{last: thinned}), samples)["shallow"] == [last]


def test_blocks_explain_a_batch_and_uncover_a_swap_within_a_pair():
    counts, samples = simulated(5, 0, batch=0.9)
    assert named(counts, samples)["outlying"] == ["s00", "s05"]
    assert named(counts, samples, block="batch") == NOTHING

    counts, samples = simulated(4, 0, pairs=1.0)
    assert named(counts, samples, block="pair") == NOTHING
    exchanged = counts.rename(columns={"s01": "s05", "s05": "s01"})
    assert named(exchanged, samples, block="pair") == {**NOTHING, "swapped": ["s01", "s05"]}


def test_the_example_raises_nothing_and_few_features_are_not_judged():
    assert named(*small_study(3000)) == NOTHING
    counts, samples = simulated(4, 0)
    counts = counts.iloc[:20].rename(columns={"s00": "s07", "s07": "s00"})
    checks, _ = check_samples(study_of(counts, samples), np.arange(3))
    assert not checks.judged and checks.roster.suspects == NOTHING


def test_documented_faults_in_real_cohorts(dataset):
    assert named(*dataset("montgomery"), "female")["swapped"] == ["NA12892"]
    counts, samples = dataset("yeast48")
    found = named(counts, samples, "WT")
    assert len(found["outlying"]) == 7 and samples.loc[found["outlying"], "bad_replicate"].all()
    assert not found["swapped"]
    assert named(*dataset("pickrell"), "female") == NOTHING
    assert named(*dataset("seqc_coh"), "A", subject="independent") == NOTHING
    for block in (None, "type"):
        assert named(*dataset("pasilla"), "untreated", block=block) == NOTHING
    assert named(*dataset("meth_gse38873"), "label0", data_type="continuous") == NOTHING


@pytest.mark.parametrize("size", [3, 6])
def test_rates_in_small_draws_of_real_samples(dataset, size):
    """With -s this prints the figures of docs/outputs.md."""
    random, draws = np.random.default_rng(size), 25
    groups = ["control"] * size + ["treated"] * size

    def drawn(counts, ids):
        clean, faulty = (
            named(counts[ids], pd.DataFrame({"condition": groups}, order))
            for order in (ids, [ids[-1], *ids[1:-1], ids[0]])
        )
        found = set(faulty["swapped"]) == {ids[0], ids[-1]}
        return bool(clean["swapped"]), bool(clean["outlying"]), found

    def pick(samples, count):
        return random.choice(samples.index, count, replace=False).tolist()

    counts, samples = dataset("montgomery")
    counts = counts[counts.mean(axis=1) > 5]
    unrelated = np.sum([drawn(counts, pick(samples, 2 * size)) for _ in range(draws)], axis=0)
    counts, samples = dataset("yeast48")
    strains = [group for _, group in samples[~samples["bad_replicate"]].groupby("condition")]
    choices = [[*pick(strains[0], size), *pick(strains[1], size)] for _ in range(draws)]
    different = np.sum([drawn(counts, ids) for ids in choices], axis=0)
    batches = np.sum([drawn(counts, pick(strains[1], 2 * size)) for _ in range(draws)], axis=0)
    print(
        f"{size} v {size}: swap alarms, outlier alarms, swaps found:", unrelated, batches, different
    )
    assert max(batches[:2]) <= draws / 3  # a hidden batch can look just like a swap
    assert max(*unrelated[:2], *different[:2]) <= 0.2 * draws
    assert different[2] >= 0.9 * draws
