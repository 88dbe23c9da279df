"""The report's account of the method, against separate analyses and against R."""

import pickle
import subprocess

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.diagnostics.geometry import Plane, permuted
from dcut.diagnostics.lists import calls_by_target
from dcut.discovery.bei2016 import lowest_targets
from dcut.discovery.outcome import two_sided
from hypothesis import given, settings
from hypothesis import strategies as st
from reporting import findings_of
from running import small_study

PLAIN = """
arguments <- commandArgs(TRUE)
counts <- as.matrix(read.delim(arguments[1], row.names = 1))
samples <- read.delim(arguments[2], row.names = 1, stringsAsFactors = TRUE)[colnames(counts), ]
design <- model.matrix(~ type + relevel(condition, "untreated"), samples)
data <- DESeq2::DESeq(DESeq2::DESeqDataSetFromMatrix(counts, samples, design), quiet = TRUE)
adjusted <- function(values) {
    p.adjust(limma::eBayes(limma::lmFit(values, design))$p.value[, 3], "BH")
}
write.csv(data.frame(
    DESeq2 = DESeq2::results(data, independentFiltering = FALSE, cooksCutoff = FALSE)$padj,
    voom = adjusted(limma::voom(edgeR::calcNormFactors(edgeR::DGEList(counts)), design)),
    limma = adjusted(log2(counts + 1))
), arguments[3])
"""


def calls(counts, samples, **options):
    """Under `calibrated`, those of the adjusted candidate."""
    table = dcut.analyze(counts, samples, reference="control", cores=1, **options).table
    if "padj_adjusted" in table:
        return (table["padj_adjusted"] <= options.get("fdr", 0.05)).sum()
    return table["call"].isin(["up", "down"]).sum()


@pytest.mark.parametrize("method", ["calibrated", "bei2016"])
def test_an_attribute_alone_makes_the_calls_of_an_analysis_with_only_that_attribute(method):
    study, options = small_study(1000), {"method": method, "permutations": 20}
    findings = findings_of(*study, **options)
    found = findings.diagnostics
    assert list(found.by_attribute) == findings.summary["attributes"]
    for name, curve in found.by_attribute.items():
        for at in (np.searchsorted(found.targets, 0.05), -1):
            assert curve[at] == calls(*study, **options, attributes=[name], fdr=found.targets[at])
    alone = findings.summary["diagnostics"]["calls_alone"]
    assert alone["voom"] == calls(*study, **options, attributes=["voom"]) > 0


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"attributes": "deseq2,sphered"},
        {"method": "bei2016"},
        {"method": "bei2016", "attributes": "sam_t"},
        {"method": "lai2010", "fdr": 0.123},
    ],
)
def test_the_drawn_boundary_is_the_one_that_made_the_calls(options):
    findings = findings_of(*small_study(1000), permutations=20, **options)
    found, called = findings.diagnostics, findings.called
    assert found.combined[np.searchsorted(found.targets, findings.summary["fdr"])] == called > 0
    assert set(findings.table["call"].iloc[found.ranked[:called]]) == {"up", "down"}

    # Each feature's score is a·x + b·y for one of the lines, and it is called if beyond that line.
    drawn = found.boundary
    sums, cutoffs = drawn.lines[:, :2] @ drawn.position, drawn.lines[:, 2:]
    own = np.isclose(sums, findings.ranked("score"), atol=1e-4)
    opposed = findings.ranked("score") == 0
    assert own.any(axis=0)[~opposed].all() and opposed.mean() < 0.5
    beyond = (own & (sums / cutoffs > 1 - 1e-6)).any(axis=0)
    np.testing.assert_array_equal(beyond, findings.calls != 0)


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**32), st.integers(1, 5), st.integers(1, 300))
def test_two_axes_hold_any_weighted_sum(seed, attributes, features):
    random = np.random.default_rng(seed)
    tables = random.normal(size=(attributes, 6, features)).astype(np.float32)
    weights = random.multinomial(4, np.ones(attributes) / attributes) / 4
    factors = random.uniform(0.5, 2, (attributes, 6))
    plane = Plane(two_sided(weights, np.array([3.0, -1]), factors), range(attributes))
    null = permuted(plane, tables, range(1, 6), np.arange(features))
    scores = np.einsum("alf,al,a->lf", tables, factors, weights)[1:]
    np.testing.assert_allclose(null.ordered, np.sort(scores)[:, null.ranks], atol=1e-5)
    np.testing.assert_array_equal(null.beyond, (np.abs(scores) >= 1).sum(axis=1))
    assert null.cloud.shape == (2, 5 * features) and {0, features - 1} <= set(null.ranks)


def test_analyze_gives_the_comparisons_of_the_report_and_can_be_pickled():
    result = dcut.analyze(*small_study(1000), reference="control", permutations=20)
    found = pickle.loads(pickle.dumps(result)).diagnostics
    table = result.table
    assert found["calls_by_view"] == {
        name: (table[f"padj_{name}"] <= 0.05).sum() for name in ("plain", "adjusted")
    }
    voom = found["plain_tools"]["voom"]
    assert voom["both"] + voom["only_dcut"] == (table["view"] != "none").sum()


def test_bei2016_calls_every_feature_above_a_passing_one():
    rates, score = np.array([0.2, 0.04, 0.3, 0.05, np.nan]), np.array([3, 2, 1, -4, np.nan])
    counted = calls_by_target(lowest_targets(rates, score), np.array([0.04, 0.05, 0.06, 0.31]))
    assert counted.tolist() == [0, 2, 3, 4]


def test_plain_tools_are_those_of_r(dataset, needs_r, tmp_path):
    counts, samples = dataset("pasilla")
    counts = counts[counts.min(axis=1) >= 10].iloc[::4]
    counts.to_csv(tmp_path / "counts", sep="\t")
    samples.to_csv(tmp_path / "samples", sep="\t")
    (tmp_path / "plain.R").write_text(PLAIN)
    command = ["Rscript", "plain.R", "counts", "samples", "padj"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    expected = pd.read_csv(tmp_path / "padj", index_col=0)

    options = {"reference": "untreated", "block": "type", "filter": "none"}
    runs = [
        findings_of(counts, samples, **options),
        findings_of(counts, samples, **options, attributes="sphered"),
        findings_of(
            np.log2(counts + 1), samples, **options, data_type="continuous", normalization="none"
        ),
    ]
    assert [list(run.diagnostics.plain) for run in runs] == [["DESeq2", "voom"]] * 2 + [["limma"]]
    for findings in runs:
        called = findings.calls != 0
        for tool, padj in findings.diagnostics.plain.items():
            theirs = expected[tool].to_numpy()[findings.diagnostics.ranked]
            np.testing.assert_allclose(padj, theirs, atol=0.05 if tool == "DESeq2" else 1e-6)
            theirs = padj if tool == "DESeq2" else theirs  # its native version is not exact
            assert findings.summary["diagnostics"]["plain_tools"][tool] == {
                "both": np.sum(called & (theirs <= 0.05)),
                "only_dcut": np.sum(called & (theirs > 0.05)),
                "only_tool": np.sum(~called & (theirs <= 0.05)),
            }
