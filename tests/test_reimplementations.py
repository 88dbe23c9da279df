"""PoissonSeq, TSPM and RUVg against the numbers of their authors' programs, and known truths.

rival_programs.tsv.gz holds simulated counts for 4 v 4, and what these gave for them: PoissonSeq
1.1.2 (`PS.Main`), TSPM.R of February 2011 with edgeR's TMM library sizes, and RUVSeq 1.33.1
(`RUVg`, k = 3, drop = 1, the last 200 rows as controls).
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from dcut_benchmark.bei2016.ruv import ruvg
from dcut_benchmark.rivals import poissonseq, run_rival, tspm
from scipy import stats

LABELS = np.arange(8) >= 4


@pytest.fixture(scope="module")
def theirs():
    return pd.read_table(Path(__file__).with_name("rival_programs.tsv.gz"))


@pytest.fixture(scope="module")
def counts(theirs):
    return theirs.filter(like="count_").to_numpy(float)


def test_tspm_gives_the_authors_numbers(theirs, counts):
    assert 0.1 < theirs["tspm_overdispersed"].mean() < 0.9
    np.testing.assert_allclose(run_rival("tspm", counts, LABELS, 0), theirs["tspm_padj"], rtol=1e-5)


def test_poissonseq_is_close_to_the_authors_numbers(theirs, counts):
    # Their program finds each root on a grid, and draws 100 labellings where ours uses all.
    pvalues = poissonseq.pvalues(counts, LABELS, 0)
    np.testing.assert_allclose(pvalues, theirs["poissonseq_pvalue"], atol=0.02)
    levels = run_rival("poissonseq", counts, LABELS, 0)
    top = theirs["poissonseq_fdr"] < 0.2
    assert top.sum() > 40 and theirs["poissonseq_fdr"].isna().any()
    np.testing.assert_allclose(levels[top], theirs["poissonseq_fdr"][top], atol=0.02)


def test_ruvg_gives_the_authors_numbers(theirs, counts):
    controls = np.arange(len(counts)) >= len(counts) - 200
    expected = theirs.filter(like="ruvg_")
    np.testing.assert_array_equal(ruvg(counts, controls, k=3, drop=1), expected)


@pytest.mark.parametrize("seed", range(3))
def test_pvalues_of_unchanged_features_are_uniform(seed):
    random = np.random.default_rng(seed)
    labels, sizes = np.arange(12) % 2 == 0, random.uniform(0.5, 2, 12)
    means = np.outer(random.lognormal(4, 1, 2000) + 10, sizes)
    poisson = random.poisson(means).astype(float)
    wide = random.poisson(random.gamma(10, means / 10)).astype(float)
    for pvalues in (
        tspm.two_stage_test(poisson, labels, sizes)[0],
        poissonseq.pvalues(wide, labels, seed),
    ):
        assert stats.kstest(pvalues, "uniform").statistic < 0.05


@pytest.mark.parametrize("name", ["poissonseq", "tspm"])
def test_the_order_of_features_and_groups_does_not_matter(name, counts):
    levels = run_rival(name, counts, LABELS, 0)
    np.testing.assert_allclose(run_rival(name, counts[::-1], ~LABELS, 0)[::-1], levels, atol=1e-9)


def test_ruvg_removes_a_batch_and_spares_the_dropped_factor():
    random = np.random.default_rng(0)
    group, batch = np.repeat([-1, 1], 4), np.tile([-1, 1], 4)
    wanted = np.exp(8 + np.outer(random.normal(0, 1, 5000), group))
    counts = wanted * np.exp(np.outer(random.normal(0, 0.2, 5000), batch))
    cleaned = ruvg(counts, np.ones(5000, bool), k=2, drop=1)
    assert np.abs(np.log(cleaned / wanted)).mean() < 0.05 * np.abs(np.log(counts / wanted)).mean()


@pytest.mark.parametrize(
    ("counts", "controls", "k", "drop", "message"),
    [
        ([[1, 2, 3]], [True], 1, 1, "drop < k"),
        ([[1, 2, 3]], [False], 1, 0, "at least one control"),
        ([[1, 2, 3]], [1], 1, 0, "True or False"),
        ([[1, 2, -3]], [True], 1, 0, "none negative"),
        ([[1, 2, 3]], [True], 2, 1, "no factor to remove"),
    ],
)
def test_ruvg_refuses_bad_input(counts, controls, k, drop, message):
    with pytest.raises(InputError, match=message):
        ruvg(counts, controls, k=k, drop=drop)
