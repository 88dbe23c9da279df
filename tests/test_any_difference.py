"""`test: any`, against limma and on known truths."""

import subprocess

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.errors import InputError
from dcut.preparation.terms import natural_order
from running import assert_same_table, dcut_run, read_results, small_study, write_study
from scipy import stats

LIMMA = """
counts <- as.matrix(read.delim("counts.tsv", row.names = 1))
samples <- read.delim("samples.tsv", row.names = 1)[colnames(counts), ]
samples$strain <- relevel(factor(samples$strain), "wt")
design <- model.matrix(~ factor(replicate) + strain %s factor(minute), samples)
weighted <- limma::voom(edgeR::calcNormFactors(edgeR::DGEList(counts)), design)
fit <- limma::eBayes(limma::lmFit(weighted, design))
tested <- ncol(design) - 4:0
without <- limma::lmFit(weighted, design[, -tested])
exact <- (without$sigma^2 * without$df.residual - fit$sigma^2 * fit$df.residual) / 5 / fit$s2.post
found <- limma::topTable(fit, tested, Inf, sort.by = "none")
write.csv(cbind(found, exact = pf(exact, 5, fit$df.total, lower.tail = FALSE)), "found")
"""
TIME = {"condition": "minute", "test": "any"}
STRAIN = {"interaction": "strain", "interaction_reference": "wt"}
LEVELS = [f"log2FoldChange_{minute}" for minute in (15, 30, 60, 120, 180)]


@pytest.mark.parametrize(("sign", "options"), [("+", {"covariates": "strain"}), ("*", STRAIN)])
def test_the_f_tests_are_limmas_in_both_engines(sign, options, dataset, needs_r, tmp_path):
    counts, sheet = dataset("fission_timecourse")
    counts = counts.loc[counts[sheet.index].min(axis=1) >= 3, sheet.index].iloc[::15]
    write_study(tmp_path, counts, sheet)
    subprocess.run(["Rscript", "-e", LIMMA % sign], cwd=tmp_path, check=True, capture_output=True)
    expected = pd.read_csv(tmp_path / "found", index_col=0)
    options = {**TIME, **options, "block": "replicate", "filter": "none"}
    for engine in ("native", "r"):
        table = dcut.analyze(counts, sheet, **options, method="voom", engine=engine).table
        np.testing.assert_allclose(table[LEVELS], expected.iloc[:, :5], atol=1e-6)
        np.testing.assert_allclose(table["padj"], expected["adj.P.Val"], rtol=1e-4)
        result = dcut.analyze(counts, sheet, **options, engine=engine)
        np.testing.assert_allclose(result.table["padj_voom"], expected["adj.P.Val"], rtol=1e-4)
        # Only the centring sets the plain candidate apart from the exact F.
        logs = np.log([result.table["pvalue"], expected["exact"]])
        assert result.summary["discovery"]["chosen"] == "plain" and np.corrcoef(logs)[0, 1] > 0.98


def test_the_deleted_gene_is_among_the_two_that_lead_strain_by_time(dataset):
    table = dcut.analyze(*dataset("fission_timecourse"), **TIME, **STRAIN).table
    assert table.loc["SPBC2F12.09c", "call"] == "changed"
    assert "SPBC2F12.09c" in table["score"].nlargest(2).index
    assert "SPBC2F12.09c" in table["padj_plain"].nsmallest(2).index


def course(shapes, seed=0):
    """Times 0, 5, 10 and 120 in three replicates, and 40 features of each shape."""
    random, times = np.random.default_rng(seed), np.tile(np.arange(4), 3)
    values = random.normal(0, 0.3, (1000, 12))
    values[: 40 * len(shapes)] += np.repeat(np.reshape(shapes, (-1, 4)), 40, axis=0)[:, times]
    sheet = pd.DataFrame({"condition": np.array(["0 h", "5 h", "10 h", "120 h"])[times]})
    sheet = sheet.rename("s{:02}".format)
    return pd.DataFrame(values, columns=sheet.index).rename("g{:03}".format), sheet


def test_planted_shapes_are_called_and_told_apart_with_times_in_numerical_order():
    result = dcut.analyze(
        *course([[0, 1, 2, 3], [0, 3, 0, 0], [0, -2, -2, -2]]), test="any", data_type="continuous"
    )
    table = result.table
    assert list(table.filter(like="log2FoldChange_")) == [
        f"log2FoldChange_{h} h" for h in (5, 10, 120)
    ]
    assert (table["call"][:120] == "changed").all() and (table["call"][120:] != "none").sum() < 18
    assert result.summary["counts"]["changed"] == (table["pattern"] != "none").sum()
    shapes = pd.Series(np.arange(120) // 40, table.index[:120]).groupby(table["pattern"][:120])
    assert (shapes.nunique() == 1).all()
    np.testing.assert_allclose(table["log2FoldChange"][80:120].mean(), -2, atol=0.3)


def test_without_changes_both_candidates_have_uniform_p_values_whatever_the_reference():
    values, sheet = course([])
    found = [
        dcut.analyze(values, sheet, test="any", data_type="continuous", reference=reference).table
        for reference in ("0 h", "10 h")
    ]
    assert stats.kstest(found[0]["pvalue"], "uniform").pvalue > 0.001
    assert (found[0][["padj_plain", "padj_adjusted"]] > 0.05).all(axis=None)
    np.testing.assert_allclose(found[0]["padj_plain"], found[1]["padj_plain"], rtol=0.02)


def test_the_command_gives_the_table_of_python_and_a_report_of_patterns(tmp_path):
    counts, sheet = small_study(600)
    sheet = sheet.assign(condition=np.repeat(["0", "5", "10", "120"], 3))
    dcut_run(**write_study(tmp_path, counts, sheet), test="any", out=tmp_path)
    folder = tmp_path / "any_change_in_condition"
    table, summary = read_results(folder)
    assert_same_table(table, dcut.analyze(counts, sheet, test="any").table)
    page = " ".join((folder / "report.html").read_text("utf-8").split())
    assert f"{summary['counts']['changed']} of" in page and "Patterns" in page
    assert "opposite directions" not in page and (folder / "report_figures/patterns.pdf").exists()


def test_levels_are_in_the_order_of_their_numbers():
    for levels in (["-1", "0", "0.25", "0.5", "2", "10"], ["ABA", "control", "Day4", "Day12"]):
        assert natural_order(levels[::-1]) == levels


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"lfc_threshold": 1}, "takes no `lfc_threshold`"),
        ({}, {"method": "bei2016"}, "cannot take `test: any`"),
        ({"batch": list("aabb") * 3}, {"block": "batch"}, "'batch' is confounded"),
        ({"sex": list("fffm") + list("mmmm") * 2}, {"interaction": "sex"}, "no sample is both 'f'"),
        ({"condition": list(map(str, range(12)))}, {}, "no replicates.*set test to slope"),
    ],
)
def test_refusals(change, options, message):
    values, sheet = course([])
    with pytest.raises(InputError, match=message):
        dcut.analyze(values, sheet.assign(**change), test="any", data_type="continuous", **options)
