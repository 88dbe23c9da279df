"""`sphered` and its covariance, on data drawn from a known factor model."""

import numpy as np
import pytest
from dcut.attributes import sphered
from dcut.attributes.covariance import feature_correlation, fit_covariance
from dcut.design import Design
from dcut.experiment import Experiment
from scipy import stats


def experiment_of(values, labels, blocks=None):
    return Experiment(
        values=values,
        size_factors=np.ones(len(labels)),
        design=Design.of(labels, blocks),
        keys=np.arange(len(values)),
        data_type="continuous",
        normalization="none",
    )


def factor_model(seed, features, samples):
    """Values with two strong hidden factors, and the samples' true covariance."""
    random = np.random.default_rng(seed)
    factors = 2 * random.normal(size=(2, samples))
    values = random.normal(size=(features, 2)) @ factors + random.normal(size=(features, samples))
    return values, factors.T @ factors + np.eye(samples)


@pytest.mark.parametrize("samples", [8, 120])
def test_the_covariance_is_recovered(samples):
    values, truth = factor_model(0, 5000, samples)
    design = Design.of(np.arange(samples) % 2)
    fitted = fit_covariance(design.without_nuisance(values), design)
    basis = np.linalg.svd(design.without_nuisance(np.eye(samples)))[2][:-1]
    whitened = fitted.power(basis, -0.5)
    spectrum = np.linalg.eigvalsh(whitened @ truth @ whitened.T)
    assert spectrum.max() / spectrum.min() < 1.6


@pytest.mark.parametrize(("reference", "treated", "pairs"), [(6, 6, 1), (4, 9, 1), (60, 60, 60)])
def test_it_is_generalised_least_squares_under_the_true_covariance(reference, treated, pairs):
    values, covariance = factor_model(1, 4000, reference + treated)
    labels = np.repeat([False, True], [reference, treated])
    blocks = np.arange(len(labels)) % pairs
    values[:200] += 3 * np.outer(np.resize([1, -1], 200), labels)
    z = sphered.prepare(experiment_of(values, labels, blocks))(labels)

    design = np.column_stack([labels, np.eye(pairs)[blocks]])
    weighted = np.linalg.solve(covariance, design)
    effects = np.linalg.solve(design.T @ weighted, weighted.T @ values.T)[0]
    assert stats.spearmanr(z, effects).statistic > 0.95
    assert z[200:].std() == pytest.approx(1, abs=0.08)


def test_constant_features_are_undefined_and_few_features_work():
    values, _ = factor_model(2, 12, 8)
    values[3] = 7.1
    labels = np.arange(8) < 4
    z = sphered.prepare(experiment_of(values, labels))(labels)
    np.testing.assert_array_equal(np.isfinite(z), np.arange(12) != 3)


def test_inflation_discounts_hidden_factors_and_few_changes_but_sees_a_broad_one():
    labels = np.arange(12) < 6
    drawn = [factor_model(seed, 1000, 12)[0] for seed in range(30)]
    null = [sphered.prepare(experiment_of(values, labels)).fit().inflation for values in drawn]
    assert np.median(null) == pytest.approx(1, abs=0.15)
    few, broad = np.zeros(1000), np.random.default_rng(0).normal(0, 3, 1000)
    few[:50] = np.resize([20, -20], 50)
    after = [
        sphered.prepare(experiment_of(drawn[0] + np.outer(e, labels), labels)).fit().inflation
        for e in (few, broad)
    ]
    assert after[0] == pytest.approx(null[0], rel=0.1)
    assert after[1] > 2 * null[0]


@pytest.mark.parametrize("correlation", [0, 0.2, 0.5])
def test_the_correlation_between_features_is_recovered_whatever_the_groups_do(correlation):
    random, labels = np.random.default_rng(3), np.arange(200) < 100
    factor = stats.zscore(random.normal(size=200))
    shared = np.outer(random.choice([-1, 1], 1000), factor) * np.sqrt(correlation)
    values = shared + random.normal(size=(1000, 200)) * np.sqrt(1 - correlation)
    values += np.outer(random.normal(0, 5, 1000), labels)
    found = feature_correlation(experiment_of(values, labels))
    assert found == pytest.approx(correlation, abs=0.02)
