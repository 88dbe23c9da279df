"""Groups of unequal size and spread. With -s this prints the figures of docs/benchmark.md."""

import numpy as np
import pytest
from dcut.attributes import sphered, welch
from dcut.design import Design
from dcut.preparation.normalization import median_of_ratios
from dcut_benchmark.fdr.cohorts import read_dataset, some_features
from dcut_benchmark.fdr.own_methods import BASELINE, own_calls
from dcut_benchmark.fdr.thinning import Trial, thinned
from scipy import stats


def planted(counts, labels, random, size=1.0):
    """A tenth of the features change 1.5- to 3-fold, to the power `size`."""
    changes = (
        size * np.log(random.uniform(1.5, 3, len(counts))) * random.choice([-1, 1], len(counts))
    )
    changes *= random.random(len(counts)) < 0.1
    counts, ids = (
        thinned(counts, np.outer(changes, labels), random),
        list(map(str, range(len(counts)))),
    )
    return Trial(counts, ids, labels, 0 * labels, np.sign(changes).astype(int), "counts")


def simulated(sizes, ratio, seed):
    """Negative binomial counts, with `ratio` times the dispersion in the second group."""
    random, labels = np.random.default_rng(seed), np.repeat([False, True], sizes)
    means = random.lognormal(5.5, 1.5, (2000, 1))
    dispersions = (
        (0.05 + 2 / means) * random.lognormal(0, 0.4, means.shape) * np.where(labels, ratio, 1)
    )
    counts = random.poisson(random.gamma(1 / dispersions, means * dispersions))
    return planted(counts, labels, random, 1 if sizes[1] < 20 else 0.4)


def measured(name, trials):
    """For dcut and for voom, each run's true calls and false share at 0.05."""
    rows = []
    for trial in trials:
        found = own_calls(trial, parts=False)
        right = [
            (s == trial.truth)[padj <= 0.05] for padj, s in (found["calibrated"], found[BASELINE])
        ]
        rows.append([(each.sum(), (~each).sum() / max(len(each), 1)) for each in right])
    print(name, *np.mean(rows, axis=0).round(3).ravel(), sep="\t")
    return np.transpose(rows, (1, 2, 0))


@pytest.mark.parametrize(
    ("sizes", "ratio", "runs"), [((12, 4), 4, 20), ((30, 6), 4, 15), ((270, 30), 2, 5)]
)
def test_the_fdr_holds_where_the_smaller_group_varies_more(sizes, ratio, runs):
    trials = (simulated(sizes, ratio, seed) for seed in range(runs))
    (true, shares), (_, voom) = measured((sizes, ratio), trials)
    assert shares.mean() <= 0.055 + 2 * stats.sem(shares) and voom.mean() > 0.2
    assert true.mean() > 20


@pytest.mark.parametrize("sizes", [(12, 4), (30, 6)])
def test_the_correction_costs_few_calls_where_the_spreads_are_equal(sizes, monkeypatch):
    trials = [simulated(sizes, 1, seed) for seed in range(5)]
    corrected = measured((sizes, "corrected"), trials)[0, 0].mean()
    for module in (welch, sphered):
        monkeypatch.setattr(module, "smaller_group", lambda design: None)
    assert corrected >= 0.95 * measured((sizes, "pooled"), trials)[0, 0].mean()


@pytest.mark.parametrize("sizes", [(12, 4), (30, 6), (6, 30)])
def test_real_tumours_against_normals_get_fewer_false_calls_than_from_voom(data, sizes):
    """Each sample's deviation from its own group, with a random sign, is put on a common mean."""
    table, sheet = read_dataset(data, "tcga_kirc_1000")
    counts = some_features(table, 1000, counts=True).to_numpy(float)
    logs = np.log(counts / median_of_ratios(counts) + 0.5)
    tumour = sheet["condition"].str.contains("tum", case=False).to_numpy()
    groups = [
        logs[:, chosen] - logs[:, chosen].mean(axis=1, keepdims=True)
        for chosen in (~tumour, tumour)
    ]
    trials, labels = [], np.repeat([False, True], sizes)
    for random in map(np.random.default_rng, range(30)):
        drawn = np.hstack(
            [random.choice(g, n, False, axis=1) for g, n in zip(groups, sizes, strict=True)]
        )
        drawn = logs.mean(axis=1, keepdims=True) + drawn * random.choice([-1, 1], len(labels))
        trials.append(planted(np.rint(np.exp(drawn)), labels, random))
    (true, shares), (voom_true, voom) = measured(("tumours", sizes), trials)
    assert shares.mean() <= max(0.055 + 2 * stats.sem(shares), voom.mean())
    assert true.mean() > 0.85 * voom_true.mean()


def test_the_weight_turns_the_pooled_variance_into_welchs():
    random, labels = np.random.default_rng(0), np.repeat([False, True], (12, 4))
    values = random.normal(size=16) * (1 + 2 * labels)
    group = welch.smaller_group(Design.of(labels))
    assert list(group.samples) == list(labels) and group.df == pytest.approx(3)
    pooled, unequal = (
        stats.ttest_ind(values[labels], values[~labels], equal_var=equal).statistic
        for equal in (True, False)
    )
    variance = (3 * values[labels].var(ddof=1) + 11 * values[~labels].var(ddof=1)) / 14
    factor = 1 - group.weight + group.weight * values[labels].var(ddof=1) / variance
    assert pooled / np.sqrt(factor) == pytest.approx(unequal)
    assert welch.smaller_group(Design.of([0, 1] * 4, None, random.normal(size=8))) is None
