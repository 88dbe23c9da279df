"""Engine native against engine r on real data. Run with -s to see the differences."""

from dataclasses import replace

import dcut
import numpy as np
import pytest
from dcut.attributes.r.session import design_matrix, r_function, statistics_of
from engine_cases import (
    SHORT_OF_DESEQ2,
    case,
    cut,
    experiment_of,
    prepare,
    redesigned,
    true_and_permuted,
)
from scipy import stats

pytestmark = pytest.mark.usefixtures("needs_r")

# name: (data set, samples per group, rows, block)
COUNTS = {
    "3 v 3, zero-heavy": ("montgomery", 3, 6000),
    "6 v 6, zero-heavy": ("montgomery", 6, 6000),
    "3 v 4": ("pasilla", 4, 1500),
    "3 v 4 in 2 blocks": ("pasilla", 4, 1500, "type"),
    "4 v 4, technical": ("seqc_coh", 4, 1500),
    "8 v 8, technical": ("dc_example", 8, 1200),
    "48 v 48": ("yeast48", 48, 600),
    "12 pairs": ("tcga_kirc_1000", 12, 1000, "patient"),
}
FEW_DF = {
    "2 v 2": ("yeast48", 2, 1500),
    "2 v 2, zero-heavy": ("montgomery", 2, 6000),
    "3 pairs": ("tcga_kirc_1000", 3, 1000, "patient"),
    "4 pairs": ("tcga_kirc_1000", 4, 1000, "patient"),
}
OTHERS = {
    "69 pairs": ("tcga_kirc_1000", 69, 150, "patient"),
    "beta values": ("meth_gse38873", 10, 1000),
    "40 genes": ("pasilla", 4, 40),
}
CASES = COUNTS | FEW_DF | OTHERS


def differences(name, experiment):
    """|native − r| on the true and a permuted labelling."""
    native, reference = (
        np.concatenate(list(map(prepare(engine, name, experiment), true_and_permuted(experiment))))
        for engine in ("native", "r")
    )
    np.testing.assert_array_equal(np.isnan(native), np.isnan(reference))
    defined = ~np.isnan(reference)
    found = np.abs(native - reference)[defined]
    print(
        f"\n{name}: {len(found)} statistics, {np.mean(found <= 0.05):.2%} within 0.05, "
        f"99.9% within {np.quantile(found, 0.999):.1e}, largest {found.max():.1e}"
    )
    return found


def assert_agree(name, experiment):
    found = differences(name, experiment)
    if name == "deseq2":
        assert np.mean(found <= 0.05) >= 0.99
    else:
        assert found.max() < 1e-6


@pytest.mark.parametrize("design", CASES)
@pytest.mark.parametrize("name", ["voom", "limma", "ranksum", "sam_t", "sam_log_t"])
def test_within_a_millionth(dataset, name, design):
    assert differences(name, case(dataset, *CASES[design])).max() < 1e-6


@pytest.mark.parametrize("name", ["limma", "ranksum", "sam_t"])
def test_microarray(dataset, name):
    assert differences(name, case(dataset, "singh2002", 52, 800)).max() < 1e-6


@pytest.mark.parametrize("name", ["voom", "limma", "ranksum", "sam_t", "sam_log_t", "deseq2"])
def test_without_normalisation_when_many_values_tie(dataset, name):
    experiment = case(dataset, "montgomery", 4, 5000)
    experiment = replace(experiment, size_factors=np.ones(8), normalization="none")
    assert_agree(name, experiment)


@pytest.mark.parametrize("design", COUNTS)
def test_deseq2(dataset, design, request):
    if design in ("3 v 4", "3 v 4 in 2 blocks", "4 v 4, technical"):
        request.applymarker(SHORT_OF_DESEQ2)
    assert_agree("deseq2", case(dataset, *COUNTS[design]))


@pytest.mark.parametrize("source", [("pasilla", 4, 10**6), COUNTS["4 v 4, technical"]])
def test_deseq2_makes_as_many_calls(dataset, source):
    experiment = case(dataset, *source)
    both = [
        prepare(each, "deseq2", experiment)(experiment.design.labels) for each in ("native", "r")
    ]
    native, reference = (wald[~np.isnan(wald)] for wald in both)
    found, expected = (
        np.sum(stats.false_discovery_control(2 * stats.norm.sf(abs(wald))) < 0.05)
        for wald in (native, reference)
    )
    print(f"\n{found} calls, against DESeq2's {expected}")
    assert found == pytest.approx(expected, rel=0.01)
    assert np.mean(abs(native - reference) <= 0.05 * np.maximum(abs(reference), 1)) >= 0.99


WALD_AND_PRIOR = """
function(counts, design) {
    samples <- data.frame(sample = seq_len(ncol(counts)))
    data <- DESeq2::DESeq(DESeq2::DESeqDataSetFromMatrix(counts, samples, design), quiet = TRUE)
    c(DESeq2::results(data)$stat, attr(DESeq2::dispersionFunction(data), "dispPriorVar"))
}
"""


@pytest.mark.parametrize("design", FEW_DF)
def test_deseq2_with_few_df_differs_mostly_by_its_simulated_prior(dataset, design, monkeypatch):
    experiment = case(dataset, *FEW_DF[design])
    statistic = prepare("native", "deseq2", experiment)
    fit = r_function("deseq2", WALD_AND_PRIOR, "DESeq2")
    as_it_is, with_its_prior = [], []
    for labels in true_and_permuted(experiment):
        returned = statistics_of(fit(experiment.values, design_matrix(labels, experiment.design)))
        wald, prior = returned[:-1], returned[-1]
        defined = ~np.isnan(wald)
        as_it_is.extend((abs(statistic(labels) - wald) / np.maximum(abs(wald), 1))[defined])
        with monkeypatch.context() as patch:
            patch.setattr("dcut.attributes.native.deseq2.prior_variance", lambda *_, v=prior: v)
            with_its_prior.extend(abs(statistic(labels) - wald)[defined])
    relative, absolute = np.quantile(as_it_is, 0.999), np.quantile(with_its_prior, 0.99)
    print(f"\n99.9% within {relative:.1%}; with DESeq2's prior variance, 99% within {absolute:.1e}")
    assert relative < 0.07
    assert absolute <= 0.05


@pytest.mark.parametrize("blocks", [[0, 0, 0, 0, 0, 0, 1, 1], [0, 0, 1, 1, 0, 1, 1, 2]])
@pytest.mark.parametrize("name", ["voom", "limma", "deseq2"])
def test_a_block_that_holds_one_group_only(dataset, name, blocks):
    experiment = redesigned(case(dataset, "yeast48", 4, 600), blocks=np.array(blocks))
    assert_agree(name, experiment)


def test_both_fall_back_to_a_local_trend(caplog):
    random = np.random.default_rng(0)
    means = np.exp(random.uniform(3, 9, (800, 1)))
    rising = means / 2e4 + 0.01 * np.log(means)  # a/mean + b cannot rise
    counts = random.poisson(random.gamma(1 / rising, means * rising, (800, 8)))
    assert_agree("deseq2", experiment_of(counts, np.arange(8) >= 4))
    assert "a local regression is used" in caplog.text
    assert "local regression fit was automatically substituted" in caplog.text


def test_both_fall_back_to_gene_wise_dispersions(caplog):
    counts = np.arange(50, 150)[:, None] + np.random.default_rng(0).integers(0, 3, (100, 8))
    assert_agree("deseq2", experiment_of(counts, np.arange(8) >= 4))
    for source in ("dcut.attributes.native", "dcut.attributes.r"):
        said = [record.getMessage() for record in caplog.records if record.name.startswith(source)]
        assert any("gene-wise estimates are used" in message for message in said)


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (("pasilla", 4, 2000), {"reference": "untreated", "permutations": 8}),
        (
            ("tcga_kirc_1000", 5, 500),
            {"reference": "normal", "block": "patient", "method": "bei2016", "permutations": 3},
        ),
    ],
)
def test_final_calls(dataset, source, options):
    table, sheet = cut(dataset, *source)
    native, reference = (
        dcut.analyze(table, sheet, engine=engine, **options).table["call"]
        for engine in ("native", "r")
    )
    called = native.isin(["up", "down"]) | reference.isin(["up", "down"])
    jaccard = (native == reference)[called].mean()
    print(f"\n{called.sum()} calls, Jaccard index {jaccard:.4f}")
    assert called.sum() >= 50
    assert jaccard >= 0.99
