"""Repeated measures: the option `subject`, and the refusal of samples that are no replicates."""

import subprocess

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.errors import InputError
from dcut.preparation.study import load_study
from dcut.validation import parse_options
from dcut_benchmark.fdr.thinning import thinned

CONSENSUS = """
counts <- as.matrix(read.csv("counts", row.names = 1))
samples <- read.csv("samples", row.names = 1)
design <- model.matrix(~ condition + group, samples)
weighted <- limma::voom(edgeR::calcNormFactors(edgeR::DGEList(counts)), design)
rho <- limma::duplicateCorrelation(weighted, design, block = samples$individual)$consensus
fit <- limma::lmFit(weighted, design, block = samples$individual, correlation = rho)
write.csv(limma::topTable(limma::eBayes(fit), 3, Inf, sort.by = "none"), "found")
"""
SPLIT = {"condition": "group", "reference": "a", "cores": 1}


def split_donors(dataset, seed, features=2000):
    """Ten donors, split at random, with both samples of each."""
    counts, sheet = dataset("dc_mtb_paired")
    donors = np.random.default_rng(seed).choice(sheet["individual"].unique(), 10, replace=False)
    sheet = sheet.loc[sheet["individual"].isin(donors), ["condition", "individual"]]
    sheet = sheet.assign(group=np.where(sheet["individual"].isin(donors[:5]), "a", "b"))
    counts = counts[sheet.index]
    return counts[counts.min(axis=1) >= 10].sample(features, random_state=0), sheet


@pytest.mark.parametrize("given", [{}, {"covariates": "condition"}])
def test_donors_taken_as_replicates_are_refused_and_the_advice_is_right(dataset, given):
    lists = 0
    for seed in range(8):
        study = split_donors(dataset, seed)
        with pytest.raises(InputError, match="Set subject to 'individual'"):
            dcut.analyze(*study, **SPLIT, **given)
        result = dcut.analyze(*study, **SPLIT, **given, subject="individual")
        assert result.summary["model"]["residual_df"] == 8
        lists += (result.table["padj"] <= 0.05).any()
    assert lists <= 2  # a method that holds exceeds that less than once in 150
    with pytest.raises(InputError, match="as `subject` instead"):
        dcut.analyze(*study, **SPLIT, block="individual")
    free = dcut.analyze(*study, **SPLIT, subject="independent")
    assert free.summary["model"]["residual_df"] == 18


def test_no_shared_study_is_refused_but_for_the_lanes_of_seqc(data):
    refused = []
    for file in sorted(data.glob("*/counts.tsv.gz")):
        sheet = pd.read_csv(file.with_name("samples.tsv"), sep="\t", index_col=0, dtype=str)
        if "condition" in sheet and sheet["condition"].nunique() > 1 and sheet.shape[1] > 1:
            reference, treatment = sheet["condition"].value_counts().index[:2]
            counts = pd.read_csv(file, sep="\t", index_col=0, low_memory=False)[sheet.index]
            try:
                options = parse_options({"reference": reference, "treatment": treatment})
                load_study(counts, sheet, options)
            except InputError as error:
                refused.append((file.parent.name, "same 'library'" in str(error)))
    assert refused == [("seqc_coh", True)]


def test_subjects_find_as_much_as_voom_with_a_consensus_correlation(dataset, needs_r, tmp_path):
    ours = theirs = 0
    for seed in range(3):
        (counts, sheet), random = split_donors(dataset, seed, 600), np.random.default_rng(seed)
        changes = random.normal(0, 0.5, 600) * (np.arange(600) < 120)
        counts[:] = thinned(counts.to_numpy(), np.outer(changes, sheet["group"] == "b"), random)
        counts.to_csv(tmp_path / "counts")
        sheet.to_csv(tmp_path / "samples")
        subprocess.run(["Rscript", "-e", CONSENSUS], cwd=tmp_path, check=True, capture_output=True)
        theirs += (pd.read_csv(tmp_path / "found")["adj.P.Val"][:120] <= 0.05).sum()
        found = dcut.analyze(counts, sheet, **SPLIT, subject="individual", covariates="condition")
        ours += (found.table["padj"][:120] <= 0.05).sum()
    print(ours, theirs)
    assert ours >= theirs > 50


def visits(seed, present):
    """Twelve subjects in two groups, before and after, with strong effects of subject and time."""
    random = np.random.default_rng(seed)
    sheet = pd.DataFrame({"subject": np.repeat(list("abcdefghijkl"), 2), "time": ["t0", "t1"] * 12})
    sheet = sheet.assign(group=np.repeat(["a", "b"], 12)).rename("s{:02}".format)
    values = np.repeat(random.normal(size=(1000, 12)), 2, axis=1) + random.normal(
        0, 0.3, (1000, 24)
    )
    values += np.outer(random.normal(0, 3, 1000), sheet["time"] == "t1")
    return pd.DataFrame(values, columns=sheet.index).rename("g{}".format), sheet[present]


def test_p_values_between_subjects_are_uniform_if_one_group_lacks_later_samples():
    values, sheet = visits(0, ~np.isin(np.arange(24), [13, 15, 17]))
    given = {"data_type": "continuous", "subject": "subject", "covariates": "time"}
    result = dcut.analyze(values, sheet, **SPLIT, **given, method="voom")
    assert (result.table["pvalue"] < 0.05).mean() == pytest.approx(0.05, abs=0.02)  # 3 SE


def test_an_effect_within_subjects_is_that_of_blocks():
    study = visits(1, np.arange(24) != 3)
    given = {"data_type": "continuous", "condition": "time", "reference": "t0"}
    tables = [dcut.analyze(*study, **given, **{x: "subject"}).table for x in ("subject", "block")]
    pd.testing.assert_frame_equal(*tables)


def test_an_interaction_of_group_and_time_is_tested_within_subjects_and_can_be_permuted():
    values, sheet = visits(2, np.ones(24, bool))
    values.iloc[:100] += 1.5 * ((sheet["group"] == "b") & (sheet["time"] == "t1"))
    given = {"interaction": "time", "interaction_reference": "t0", "subject": "subject"}
    result = dcut.analyze(values, sheet, **SPLIT, **given, data_type="continuous")
    change = values.iloc[:, 1::2].to_numpy() - values.iloc[:, ::2].to_numpy()
    expected = change[:, 6:].mean(axis=1) - change[:, :6].mean(axis=1)
    found = result.table["log2FoldChange"] + result.summary["centring"]
    np.testing.assert_allclose(found, expected, atol=0.1)  # the samples may have been normalised
    called = result.table["padj_adjusted"] <= 0.05
    assert called[:100].mean() > 0.9 and called[100:].sum() < 15
