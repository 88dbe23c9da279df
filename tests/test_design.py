"""`Design` and its labellings, against NumPy's least squares on a model matrix written out."""

from dataclasses import replace

import numpy as np
import pytest
from dcut.attributes.native import student_t
from dcut.design import Design
from dcut.preparation.effects import mean_difference
from dcut.preparation.labellings import draw_labellings
from engine_cases import experiment_of, prepare, redesigned


def random_design(seed, swap=False):
    """The bits of the seed choose other groups, blocks, covariates and an interaction."""
    random = np.random.default_rng(seed)
    groups = np.resize(np.arange(4 if seed & 1 else 2), 32)
    return Design.of(
        np.where(swap & (groups < 2), 1 - groups, groups),
        random.permutation(np.arange(32) // 4 % 3) if seed & 2 else None,
        random.normal(size=(32, 2)) * [1e6, 1e-3] + [1e8, 0] if seed & 4 else None,
        np.arange(32) >= 12 if seed & 8 else None,
    )


def nuisance_of(design):
    groups = np.eye(design.groups.max() + 1)[design.groups]
    arm, crossed = design.cells % 2 == 1, np.zeros((32, 0))
    if not arm.all():
        crossed = np.column_stack([groups, groups[:, 2:] * ~arm[:, None], arm])
    covariates = (design.covariates - design.covariates.mean(0)) / design.covariates.std(0)
    return np.column_stack([np.eye(3)[design.blocks], groups[:, 2:], crossed, covariates])


def regression(design, values):
    """The tested coefficient, its t, and the residual degrees of freedom."""
    matrix = np.column_stack([nuisance_of(design), design.tested])
    inverse = np.linalg.pinv(matrix, 1e-10)
    df = len(matrix) - np.linalg.matrix_rank(matrix)
    variances = ((values - values @ (matrix @ inverse)) ** 2).sum(axis=1) / df
    effects = values @ inverse[-1]
    return effects, effects / np.sqrt(variances * (inverse[-1] @ inverse[-1])), df


@pytest.mark.parametrize("seed", range(16))
def test_t_and_df_are_those_of_the_whole_regression(seed):
    design, values = random_design(seed), np.random.default_rng(seed).normal(size=(20, 32))
    experiment = replace(experiment_of(values, design.labels, None, "continuous"), design=design)
    _, t, df = regression(design, values)
    assert design.residual_df() == df == 32 - np.linalg.matrix_rank(design.matrix(design.tested))
    np.testing.assert_allclose(student_t.prepare(experiment)(design.tested), t, atol=1e-8)


@pytest.mark.parametrize("seed", [2, 4, 6, 8, 14])
def test_effects_leave_out_missing_values(seed):
    design, values = random_design(seed), np.random.default_rng(seed).normal(size=(3, 32))
    gappy = values.copy()
    gappy[1, 5] = gappy[2, design.tested] = np.nan
    matrix = np.column_stack([nuisance_of(design), design.tested])
    without = np.linalg.lstsq(np.delete(matrix, 5, 0), np.delete(values[1], 5))[0][-1]
    expected = [regression(design, values)[0][0], without, np.nan]
    np.testing.assert_allclose(mean_difference(gappy, design), expected, atol=1e-8)


@pytest.mark.parametrize("seed", range(16))
def test_labellings_are_distinct_leave_other_groups_alone_and_mirror(seed):
    design = random_design(seed)
    rows = draw_labellings(design, 20, 0).rows
    assert len(rows) == 21
    np.testing.assert_array_equal(rows[0], design.tested)
    assert not rows[:, ~design.compared].any()
    directions = design.without_nuisance(rows)
    assert np.abs(np.corrcoef(directions)[np.triu_indices(21, 1)]).max() < 0.9999
    if design.adjusts:
        assert np.abs(rows[1:] @ nuisance_of(design)).max() < 1e-8

    swapped = draw_labellings(random_design(seed, swap=True), 20, 0)
    np.testing.assert_allclose(design.without_nuisance(swapped.rows), -directions, atol=1e-8)


def test_a_weak_covariate_adds_no_near_copies_of_the_true_labelling():
    design = Design.of([0, 0, 0, 1, 1, 1], covariates=[1.0, 2, 3, 1.1, 2.1, 3.1])
    drawn = draw_labellings(design, 60, 0)
    assert drawn.available == len(drawn.rows) - 1 == 9
    assert np.abs(np.corrcoef(design.without_nuisance(drawn.rows))[0, 1:]).max() < 0.9


def test_labellings_that_only_repeat_a_main_effect_are_skipped():
    design = Design.of([0, 0, 1, 1] * 2, arm=np.arange(8) >= 4)
    drawn = draw_labellings(design, 60, 0)
    assert all(map(design.can_test, drawn.rows))
    # Of 6 × 6 / 2 labellings, one is the true one and one the treatment's main effect.
    assert drawn.available == len(drawn.rows) - 1 == 16


@pytest.mark.parametrize("name", ["voom", "deseq2"])
def test_the_general_fit_equals_the_closed_form(name):
    random, labels, blocks = np.random.default_rng(0), np.arange(12) % 2, np.arange(12) // 4
    means = np.exp(random.uniform(2, 8, (300, 1)))
    closed = experiment_of(random.poisson(random.gamma(5, means / 5, (300, 12))), labels, blocks)
    general = redesigned(closed, blocks=None, covariates=np.eye(3)[blocks])
    found = [prepare("native", name, each)(each.design.tested) for each in (closed, general)]
    np.testing.assert_allclose(*found, atol=1e-3 if name == "deseq2" else 1e-9)
