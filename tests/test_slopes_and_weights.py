"""`test: slope` and `weights`, against limma and through every interface."""

import subprocess

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.errors import InputError
from running import assert_same_table, dcut_run, read_results, small_study, snakemake, write_study

LIMMA = """
counts <- as.matrix(read.delim("counts.tsv", row.names = 1, check.names = FALSE))
samples <- read.delim("samples.tsv", row.names = 1)[colnames(counts), , drop = FALSE]
design <- model.matrix(%s, samples)
fit <- limma::lmFit(limma::voom(edgeR::calcNormFactors(edgeR::DGEList(counts)), design), design)
fit <- limma::eBayes(limma::contrasts.fit(fit, c(%s)))
write.csv(limma::topTable(fit, 1, Inf, sort.by = "none"), "found")
"""
CASES = {
    "slope": ("dose_mouse_kidney", "~ dose", "0, 1", {"condition": "dose", "test": "slope"}),
    "weights": (
        "arabidopsis_hormones",
        "~ 0 + factor(condition, c('ABA', 'ACC', 'IAA', 'MeJA', 'control'))",
        "0, 0, 1, -0.25, -0.75",
        {"weights": {"IAA": 4, "MeJA": -1, "control": -3}},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_vooms_columns_are_limmas_and_the_engines_agree(case, dataset, needs_r, tmp_path):
    name, formula, contrast, options = CASES[case]
    counts, sheet = dataset(name)
    counts = counts.loc[counts[sheet.index].min(axis=1) >= 10, sheet.index].iloc[100:700]
    write_study(tmp_path, counts, sheet)
    command = ["Rscript", "-e", LIMMA % (formula, contrast)]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    expected = pd.read_csv(tmp_path / "found")
    options = {**options, "filter": "none", "permutations": 8}
    table = dcut.analyze(counts, sheet, **options, method="voom").table
    np.testing.assert_allclose(table["log2FoldChange"], expected["logFC"], atol=1e-7)
    np.testing.assert_allclose(table["padj"], expected["adj.P.Val"], rtol=1e-5)
    options["attributes"] = "voom,ranksum,sphered"
    native, in_r = (dcut.analyze(counts, sheet, **options, engine=e).table for e in ("native", "r"))
    np.testing.assert_allclose(native["padj_voom"], expected["adj.P.Val"], rtol=1e-5)
    pd.testing.assert_frame_equal(native, in_r, rtol=1e-4)


def doses():
    counts, sheet = small_study(600)
    return counts, sheet.assign(condition=np.repeat(["0", "010", "20", "40"], 3))


def test_the_command_and_the_workflow_give_the_table_of_python(tmp_path):
    files = write_study(tmp_path, *doses())
    dcut_run(**files, test="slope", out=tmp_path)
    expected = dcut.analyze(*doses(), test="slope")
    assert_same_table(read_results(tmp_path / "slope_of_condition")[0], expected.table)
    page = (tmp_path / "slope_of_condition/report.html").read_text("utf-8")
    assert "fall with condition" in page and "high condition vs" not in page.split("<main>")[0]

    text = "".join(f"{key}: {path}\n" for key, path in files.items())
    (tmp_path / "my.yaml").write_text(text + "weights: {0: -1/2, 010: -0.5, 40: 1}\n")
    snakemake(tmp_path, "--configfile", "my.yaml")
    (folder,) = tmp_path.glob("results/40_vs_0+010.*")
    expected = dcut.analyze(*doses(), weights=["40=2", "010=-1", "0=-1"])
    assert_same_table(read_results(folder)[0], expected.table)
    assert "had the weights" in (folder / "report.html").read_text("utf-8")


def test_two_weights_are_a_treatment_and_a_reference():
    plain = dcut.analyze(*doses(), reference="0", treatment="40").table
    assert_same_table(dcut.analyze(*doses(), weights="0=-3,40=3").table, plain)


def test_the_unit_of_a_slope_changes_its_size_but_no_call():
    counts, sheet = doses()
    grams = sheet.assign(condition=[f"{int(dose) / 1000} g" for dose in sheet["condition"]])
    first, second = (dcut.analyze(counts, each, test="slope").table for each in (sheet, grams))
    np.testing.assert_allclose(second["log2FoldChange"], 1000 * first["log2FoldChange"], rtol=1e-6)
    assert (first["call"] == second["call"]).all() and (first["call"] == "up").any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reference": "0"}, "set test to slope"),
        ({"weights": {"0": 1, "20": -0.5}}, "sum to 0"),
        ({"weights": "0=1,30=-1"}, "'30' is not a level"),
        ({"weights": "0"}, "give each level a number"),
        ({"test": "slope", "method": "bei2016"}, "cannot take a slope"),
        ({"test": "slope", "interaction": "condition"}, "only one of"),
        ({"test": "slope", "block": "condition"}, "confounded"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        dcut.analyze(*doses(), **options)


def test_a_slope_of_words_is_refused():
    with pytest.raises(InputError, match="Write a number for each"):
        dcut.analyze(*small_study(), test="slope")
