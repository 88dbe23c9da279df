"""Gene models, the simulation and the SEQC splice, against R, SciPy and known truth."""

import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from dcut_benchmark.bei2016 import seqc
from dcut_benchmark.bei2016.fitting import bootstrap, fit_models
from dcut_benchmark.bei2016.mixtures import fit_mixtures
from dcut_benchmark.bei2016.models import Models
from dcut_benchmark.bei2016.settings import Setting
from dcut_benchmark.bei2016.simulation import Simulation, fold_change_sd, log_fold_changes
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats


def binomial_counts(genes, seed=0):
    random = np.random.default_rng(seed)
    means = np.exp(random.uniform(3, 8, (genes, 1)))
    size = np.exp(random.normal(0, 0.5, (genes, 1))) / (0.1 + 3 / means)
    return random.negative_binomial(size, size / (size + means), (genes, 60)).astype(float)


def bimodal_counts(genes):
    random = np.random.default_rng(1)
    return np.rint(random.normal(np.repeat([200, 600], [42, 18]), 30, (genes, 60)))


@pytest.fixture(scope="module")
def models():
    return fit_models(np.vstack([binomial_counts(300), bimodal_counts(30)]))


@pytest.mark.usefixtures("needs_r")
def test_dispersions_are_those_of_deseq2(dataset):
    from rpy2 import robjects

    counts = dataset("montgomery")[0].to_numpy(float)
    counts = counts[np.median(counts, axis=1) >= 10][:500]
    fit = robjects.r("""function(x) {
        x <- matrix(as.integer(x), 500)
        fit <- DESeq2::DESeqDataSetFromMatrix(x, data.frame(n = 1:60), ~1)
        DESeq2::sizeFactors(fit) <- rep(1, 60)
        DESeq2::dispersions(DESeq2::estimateDispersions(fit, quiet = TRUE))
    }""")
    expected = np.array(fit(robjects.FloatVector(counts.ravel("F"))))
    errors = np.abs(fit_models(counts).dispersions / expected - 1)
    assert np.quantile(errors, 0.98) < 0.005 and errors.max() < 0.03


def test_mixtures_recover_their_components():
    random = np.random.default_rng(0)
    centres = np.array([[300] * 6, [100] * 4 + [400] * 2, [100, 100, 100, 300, 300, 700]])
    fits = fit_mixtures(random.normal(np.repeat(centres, 500, axis=1), 20))
    weights, means, sds = fits.transpose(1, 0, 2)
    np.testing.assert_allclose(weights, np.array([[6, 0, 0], [4, 2, 0], [3, 2, 1]]) / 6, atol=0.002)
    np.testing.assert_allclose(means[weights > 0], [300, 100, 400, 100, 300, 700], atol=3)
    np.testing.assert_allclose(sds[weights > 0], 20, atol=2)


@settings(deadline=None, derandomize=True, max_examples=50)
@given(arrays(float, (1, 12), elements=st.integers(0, 10**6)))
def test_any_mixture_keeps_the_mean_and_no_component_collapses(counts):
    weights, means, sds = fit_mixtures(counts)[0]
    assert weights.sum() == pytest.approx(1)
    assert weights @ means == pytest.approx(counts.mean())
    assert (sds > 0.28).all() and (weights[weights > 0] > 1 / 12).all()


def test_correlations_are_those_of_the_histograms(models):
    for gene in (0, 7, 320):
        counts, (weights, means, sds) = models.counts[gene], models.mixtures[gene]
        values, size = np.arange(counts.min(), counts.max() + 1), 1 / models.dispersions[gene]
        masses = (
            stats.nbinom.pmf(values, size, size / (size + counts.mean())),
            stats.norm.pdf(values[:, None], means, sds) @ weights,
        )
        observed = np.histogram(counts, 20)[0]
        expected = [
            stats.pearsonr(observed, np.histogram(values, 20, weights=m)[0])[0] for m in masses
        ]
        np.testing.assert_allclose(models.correlations[:, gene], expected, atol=1e-3)
    assert models.mixture_like[300:].all()


def test_draws_follow_the_models_and_mixtures_are_truncated():
    mixture = np.array([[[0.6, 0.4, 0], [5, 60, 0], [10, 8, 1]]])
    model = Models(np.array([[20.0, 40.0]]), np.array([0.25]), np.zeros((1, 2)), mixture)
    random = np.random.default_rng(0)
    plain, mixed = model.draw(np.array([0, 0]), np.array([False, True]), 50_000, random)
    assert (plain.mean(), plain.var()) == pytest.approx((30, 30 + 0.25 * 30**2), rel=0.03)
    rejected = np.where(
        random.random(50_000) < 0.6, *random.normal([5, 60], [10, 8], (50_000, 2)).T
    )
    assert stats.ks_2samp(mixed, rejected[rejected >= 0]).statistic < 0.015


def test_bootstrap_rejects_only_the_wrong_model(models):
    pvalues = bootstrap(models, np.r_[:60, 300:310], 39, seed=0)
    assert (pvalues.p_not_nb[:60] <= 0.05).mean() < 0.15
    assert (pvalues.p_not_nb[60:] <= 0.05).all()
    assert (pvalues.p_not_mixture[60:] <= 0.05).mean() < 0.3


@pytest.mark.parametrize(("up", "down"), [(400, 400), (1000, 0)])
def test_simulation_changes_the_genes_it_names_by_1_5_to_3(up, down):
    steady = np.random.default_rng(0).normal(1e5, 100, (50, 60)).round()
    simulation = Simulation(
        fit_models(steady, np.zeros((50, 2))), Setting("", "", 5, (up, down)), 2000, 2
    )
    trial = simulation.draw(3)
    assert ((trial.truth == 1).sum(), (trial.truth == -1).sum()) == (up, down)
    folds = trial.values[:, trial.labels].mean(axis=1) / trial.values[:, ~trial.labels].mean(axis=1)
    np.testing.assert_allclose(folds[trial.truth == 0], 1, atol=0.01)
    assert stats.kstest((folds**trial.truth)[trial.truth != 0], "uniform", (1.5, 1.5))[0] < 0.06
    np.testing.assert_array_equal(trial.values, np.rint(simulation.draw(3).values))
    assert (trial.values != simulation.draw(4).values).mean() > 0.9


def test_unchanged_genes_stay_within_4_5_of_their_own_sigma(models):
    noise = np.random.default_rng(0).normal(1e4, [[100], [300]], (2, 60))
    expected = noise.std(axis=1, ddof=1) / 1e4 * np.sqrt(2 / 8)
    np.testing.assert_allclose(fold_change_sd(noise, 8), expected, rtol=0.1)
    simulation = Simulation(models, Setting.parse("any-4v4-0-0"), 30_000, 2)
    sigmas = fold_change_sd(models.counts, 8)[simulation.genes]
    largest = np.abs(log_fold_changes(simulation.draw(0).values) / sigmas).max()
    assert largest == pytest.approx(4.5, abs=0.05)


def test_real_genes_pass_4_5_sigma_as_seldom_as_the_paper_says(dataset):
    counts, random = dataset("montgomery")[0].to_numpy(float), np.random.default_rng(1)
    counts = counts[np.median(counts, axis=1) >= 10]
    changes = [log_fold_changes(counts[:, random.permutation(60)[:24]]) for _ in range(300)]
    assert (np.abs(changes) > 4.5 * fold_change_sd(counts, 12)).sum(axis=1).mean() < 0.05


def test_taqman_rule_finds_the_genes_that_the_authors_spliced(data):
    truth = pd.read_table(data / "dc_example/truth.tsv.gz", index_col=0, dtype=str)
    ours = truth.index.isin(seqc.changed_by_taqman(pd.read_table(data / "seqc_coh/taqman.tsv")))
    theirs = (truth.true_de == "1") & ~truth.index.str.startswith("ERCC")
    assert (ours & theirs).sum() > 0.96 * (ours | theirs).sum()


def lanes_of(counts):
    """Two libraries of sample A with 8 lanes each, then one of B. The first 20 rows change."""
    library, rows = np.repeat([0, 1, 2], 8), np.arange(len(counts))
    return seqc.Pool(counts, rows < 20, rows < 0, library, library == 2, np.array(False))


def test_groups_share_a_library_and_only_positive_rows_come_from_b():
    pool = lanes_of(np.tile(np.arange(24.0), (30, 1)))
    for seed in range(10):
        lanes = pool.trial(seqc._draw(pool, 4, np.random.default_rng(seed))).values
        assert len(set(lanes[-1])) == 8 and set(lanes[-1] // 8) in ({0}, {1})
        assert (lanes[:20, :4] == lanes[-1, :4]).all() and (lanes[:20, 4:] >= 16).all()
    with pytest.raises(InputError, match="5 v 5 takes 10 lanes of a library with 8"):
        seqc.choose_lanes(pool, 5, 0, 0.05, 1)


def test_lanes_are_drawn_again_until_a_batch_is_balanced():
    random, batch = np.random.default_rng(0), np.arange(24) % 2
    pool = lanes_of(random.poisson(500 * np.exp(random.normal(0, 0.1, (2000, 1)) * batch)) * 1.0)
    chosen = [seqc.choose_lanes(pool, 4, seed, 0.1, 8) for seed in range(6)]
    first = [seqc.choose_lanes(pool, 4, seed, 0.1, 1) for seed in range(6)]
    assert any(batch[lanes[0]].sum() in (0, 4) or ks > 0.1 for lanes, ks, _ in first)
    for (lanes, distance, draws), (_, start, _) in zip(chosen, first, strict=True):
        assert distance <= start and (distance <= 0.1 or draws == 8)
        assert 0 < batch[lanes[0]].sum() < 4
    assert seqc.choose_lanes(pool, 4, 0, 1e-6, 3)[2] == 3
