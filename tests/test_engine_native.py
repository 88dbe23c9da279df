"""The native engine against SciPy, the authors' output and known truth. None of this needs R."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from dcut.attributes.native import special as packed
from dcut.attributes.native.design import cells
from dcut.attributes.native.moderation import moderate
from dcut.attributes.native.nb_dispersion import posterior_modes
from dcut.attributes.native.nb_means import glm_fit
from dcut.attributes.native.nb_prior import dispersion_trend, prior_variance
from dcut.attributes.native.sam_t import fudge_factor
from dcut.attributes.native.simd import WIDTH, packs, to_lanes, to_packs
from dcut.preparation.labellings import draw_labellings
from dcut.runtime.jit import kernel
from dcut.runtime.threads import thread_map
from engine_cases import case, experiment_of, prepare, redesigned
from scipy import optimize, special, stats

ATTRIBUTES = ("deseq2", "voom", "limma", "ranksum", "sam_t", "sam_log_t", "student_t")


def simulated(seed, genes=200):
    """Counts over five orders of magnitude, in unbalanced groups within 1 to 3 blocks."""
    random = np.random.default_rng(seed)
    sizes = random.integers(2, 5, (seed % 3 + 1, 2)).ravel()
    cell = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    means = np.exp(random.uniform(-1, 10, (genes, 1)) + random.normal(0, 0.2, len(cell)))
    return experiment_of(random.poisson(random.gamma(5, means / 5)), cell % 2, cell // 2)


def design_of(experiment):
    return np.column_stack(
        [
            np.eye(experiment.design.blocks.max() + 1)[experiment.design.blocks],
            experiment.design.labels,
        ]
    )


@kernel
def special_functions(lanes):
    results = np.empty((3, len(lanes), WIDTH))
    for pack in range(len(lanes)):
        x = packs(lanes)[pack]
        packs(results)[0, pack] = packed.exp(x)
        packs(results)[1, pack] = packed.log(packed.exp(x))
        packs(results)[2, pack] = packed.stirling_slope(1.0 / (1.0 + abs(x)))
    return results


def test_special_functions():
    x = np.sinh(np.linspace(-7, 7, 100 * WIDTH))
    exp, log, slope = special_functions(x.reshape(-1, WIDTH)).reshape(3, -1)
    np.testing.assert_allclose(exp, np.exp(x), rtol=1e-13)
    np.testing.assert_allclose(log, np.log(exp), rtol=1e-13)
    z = 1 + np.abs(x)

    def stirling_error(z):
        return special.gammaln(z) - (z - 0.5) * np.log(z) + z

    expected = (stirling_error(z * 0.999) - stirling_error(z * 1.001)) / 0.002
    np.testing.assert_allclose(slope, expected, atol=1e-5)


def test_student_t_is_the_published_one(data, dataset):
    table, sheet = dataset("singh2002")
    experiment = experiment_of(table[sheet.index], sheet.condition == "cancer", None, "continuous")
    expected = pd.read_csv(data / "singh2002/expected.tsv.gz", sep="\t", index_col=0).iloc[:, 0]
    found = prepare("native", "student_t", experiment)(experiment.design.labels)
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_student_t_in_pairs_is_the_paired_t():
    values = np.random.default_rng(0).normal(size=(50, 12))
    experiment = experiment_of(values, np.arange(12) % 2, np.arange(12) // 2, "continuous")
    expected = stats.ttest_rel(values[:, 1::2], values[:, ::2], axis=1).statistic
    np.testing.assert_allclose(
        prepare("native", "student_t", experiment)(experiment.design.labels), expected
    )


@pytest.mark.parametrize("seed", range(6))
def test_student_t_equals_a_general_regression(seed):
    experiment = simulated(seed)
    design = design_of(experiment)
    coefficients, squares, *_ = np.linalg.lstsq(design, experiment.transformed().T)
    variances = squares / (len(design) - design.shape[1]) * np.linalg.inv(design.T @ design)[-1, -1]
    varying = variances > 1e-20
    found = prepare("native", "student_t", experiment)(experiment.design.labels)
    expected = coefficients[-1, varying] / np.sqrt(variances[varying])
    np.testing.assert_allclose(found[varying], expected, atol=1e-9)
    assert np.isnan(found[~varying]).all()


def test_ranksum_is_mann_and_whitneys():
    values, labels = np.random.default_rng(0).poisson(2, (50, 9)), np.arange(9) >= 4
    u = stats.mannwhitneyu(values[:, labels], values[:, ~labels], axis=1).statistic
    found = prepare("native", "ranksum", experiment_of(values, labels, None, "continuous"))(labels)
    np.testing.assert_allclose(found, (u - 10) / (2 * np.sqrt(4 * 5 * 10 / 12)))


def test_s0_is_the_percentile_that_the_authors_chose(data, dataset):
    table, sheet = dataset("dc_example")
    x, y = (table[sheet.index[sheet.condition == group]].to_numpy(float) for group in "XY")
    errors = np.sqrt((x.var(axis=1, ddof=1) + y.var(axis=1, ddof=1)) / 8)
    s0 = fudge_factor(y.mean(axis=1) - x.mean(axis=1), errors)
    assert s0 == pytest.approx(4.710123, abs=1e-6)  # samr's; theirs uses another quantile rule
    authors = json.loads((data / "dc_example/expected.json").read_text())["sam_t_s0"]
    assert s0 == pytest.approx(authors, rel=1e-3)


def test_moderation_recovers_a_known_prior():
    random = np.random.default_rng(0)
    true = 0.3 * 7 / random.chisquare(7, 100_000)
    observed = true * random.chisquare(4, len(true)) / 4
    prior_df, prior_variance, posterior = moderate(observed, 4)
    assert (prior_df, prior_variance) == pytest.approx((7, 0.3), rel=0.04)
    assert np.mean(true / posterior) == pytest.approx(11 / 9, rel=0.02)  # the mean of 11/χ²₁₁
    assert moderate(np.array([1.0, 1.1, 1.2]), 4)[:2] == (np.inf, pytest.approx(1.1))


@pytest.mark.parametrize("precision", [0.0, 2.0])
@pytest.mark.parametrize("covariates", [0, 1])
@pytest.mark.parametrize("seed", range(3))
def test_negative_binomial_fits_reach_scipys_optima(seed, covariates, precision):
    experiment = simulated(seed, 60)
    columns = np.random.default_rng(seed).normal(size=(experiment.values.shape[1], covariates))
    design = np.column_stack([columns, design_of(experiment)])
    experiment = redesigned(experiment, covariates=columns)
    counts = experiment.values[experiment.values.min(axis=1) > 3]
    packed_counts, layout = to_packs(counts), cells(experiment.design.labels, experiment.design)
    packed_means, alphas = np.empty_like(packed_counts), to_lanes(np.full(len(counts), 0.2), 0.2)
    scores = glm_fit(packed_counts, experiment.size_factors, *layout, alphas, packed_means).ravel()
    means = packed_means.transpose(0, 2, 1).reshape(-1, len(design))[:, np.argsort(layout[0])]
    centres = np.full_like(alphas, np.exp(-1))
    modes = posterior_modes(packed_counts, packed_means, *layout, centres, precision, 10.0).ravel()

    def likelihood(y, mu, alpha):
        return stats.nbinom.logpmf(y, 1 / alpha, 1 / (1 + alpha * mu)).sum()

    def information(mu, alpha):
        return design.T * (mu / (1 + alpha * mu)) @ design

    def mean(beta):
        return np.exp(design @ beta) * experiment.size_factors

    def loss(a, y, mu):
        adjustment = np.linalg.slogdet(information(mu, np.exp(a)))[1] / 2
        return adjustment + precision / 2 * (a + 1) ** 2 - likelihood(y, mu, np.exp(a))

    for gene, y in enumerate(counts[:8]):
        guess = np.linalg.lstsq(design, np.log(y))[0]
        beta = optimize.minimize(
            lambda b, y=y: -likelihood(y, mean(b), 0.2), guess, jac="3-point"
        ).x
        error = np.sqrt(np.linalg.inv(information(mean(beta), 0.2))[-1, -1])
        assert scores[gene] == pytest.approx(beta[-1] / error, abs=1e-3)
        best = optimize.minimize_scalar(loss, bounds=(-15, 2.3), args=(y, means[gene])).x
        assert modes[gene] == pytest.approx(np.exp(best), rel=0.01, abs=1e-6)


def test_the_trend_is_recovered_despite_outliers():
    random = np.random.default_rng(0)
    means = np.exp(random.uniform(0, 9, 50_000))
    true = 0.02 + 3 / means
    observed = true * random.chisquare(6, len(means)) / 6
    observed[::100] *= 1000
    np.testing.assert_allclose(dispersion_trend(means, observed), true, rtol=0.02)


@pytest.mark.parametrize("df", [1, 2, 3, 20])
def test_the_variance_of_the_dispersions_prior_is_recovered(df):
    random = np.random.default_rng(df)
    residuals = np.log(random.chisquare(df, 200_000) / df) + random.normal(0, 1.2, 200_000)
    assert prior_variance(residuals, residuals.var(), df) == pytest.approx(1.2**2, rel=0.05)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", ATTRIBUTES)
def test_symmetries(name, seed):
    experiment = simulated(seed)
    labels, random = experiment.design.labels, np.random.default_rng(seed)
    found = prepare("native", name, experiment)(labels)
    assert np.isfinite(found).mean() > 0.9

    swapped = prepare("native", name, redesigned(experiment, groups=~labels))(~labels)
    np.testing.assert_array_equal(swapped, -found)

    rows = random.permutation(len(found))
    shuffled = prepare("native", name, replace(experiment, values=experiment.values[rows]))(labels)
    np.testing.assert_allclose(shuffled, found[rows], atol=1e-6)


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_threads_and_order_change_no_bit(name):
    experiment = simulated(1, 1000)
    rows = draw_labellings(experiment.design, 20, 0).rows
    serial = list(thread_map(prepare("native", name, experiment), rows, 1))
    threaded = list(thread_map(prepare("native", name, experiment), rows[::-1], 4))
    np.testing.assert_array_equal(threaded[::-1], serial)


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_the_knocked_down_gene_is_lower(dataset, name):
    experiment = case(dataset, "pasilla", 4, 10**6)
    statistic = prepare("native", name, experiment)(~experiment.design.labels)
    assert statistic[dataset("pasilla")[0].index.get_loc("FBgn0261552")] < -1


@pytest.mark.parametrize("genes", [2, 3, 17])
@pytest.mark.parametrize("name", ATTRIBUTES)
def test_awkward_tables_give_a_number_or_nan(name, genes):
    random, labels = np.random.default_rng(genes), np.arange(6) >= 3
    for table in (
        np.full((genes, 6), 7),
        np.outer(np.arange(1, genes + 1), 1 + labels),
        np.tile([1, 5, 2, 9, 4, 7], (genes, 1)),
        random.poisson(0.5, (genes, 6)) + np.eye(genes, 1),
        np.rint(np.exp(random.uniform(0, 25, (genes, 6)))),
    ):
        found = prepare("native", name, experiment_of(table, labels))(labels)
        assert found.shape == (genes,)
        assert not np.isinf(found).any()


def test_undefined_statistics_are_nan():
    values = simulated(0).values[:, :4]
    values[:2] = [[0, 0, 0, 0], [3, 3, 8, 8]]
    experiment = experiment_of(values, [0, 0, 1, 1], size_factors=np.ones(4))
    assert np.isnan(prepare("native", "student_t", experiment)(experiment.design.labels)[:2]).all()
    wald = prepare("native", "deseq2", experiment)(experiment.design.labels)
    assert np.isnan(wald[0])
    assert wald[1] > 0


@pytest.mark.parametrize("engine", ["native", "r"])
@pytest.mark.parametrize(
    ("name", "values", "blocks", "message"),
    [
        ("deseq2", [[0.1, 0.2, 0.3, 0.4]], None, "use limma"),
        ("voom", [[0.1, 0.2, 0.3, 1.4]], None, "between 0 and 1"),
        ("voom", [[0.1, 0.2, 0.3, 0.4]], None, "two features"),
        ("voom", [[0.1, 0.2, 0.3, 0], [0.5, 0.2, 0.3, 0]], None, "every tested feature is 0"),
        ("sam_log_t", [[-2, 0.2, 0.3, 0.4]], None, "negative values"),
        ("limma", [[1, 2, 3, 4]], [0, 1, 0, 2], "no replicates"),
    ],
)
def test_senseless_input_is_refused(request, engine, name, values, blocks, message):
    if engine == "r":
        request.getfixturevalue("needs_r")
    with pytest.raises(InputError, match=message):
        prepare(engine, name, experiment_of(values, [0, 0, 1, 1], blocks, "continuous"))
