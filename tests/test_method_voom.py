"""Method `voom`, and the plain candidate under engine r, against limma itself."""

import subprocess

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.attributes.r import voom as voom_in_r
from running import small_study

LIMMA = """
counts <- as.matrix(read.delim("counts", row.names = 1))
samples <- read.delim("samples", row.names = 1, stringsAsFactors = TRUE)[colnames(counts), ]
design <- model.matrix(~ type + relevel(condition, "untreated"), samples)
fit <- limma::lmFit(limma::voom(edgeR::calcNormFactors(edgeR::DGEList(counts)), design), design)
write.csv(limma::topTable(limma::eBayes(fit), 3, Inf, sort.by = "none"), "0")
write.csv(limma::topTreat(limma::treat(fit, lfc = 0.5), 3, number = Inf, sort.by = "none"), "0.5")
"""
COLUMNS = {"log2FoldChange": "logFC", "score": "t", "pvalue": "P.Value", "padj": "adj.P.Val"}


def test_the_table_is_limmas_in_both_engines(dataset, needs_r, tmp_path):
    counts, samples = dataset("pasilla")
    counts = counts[counts.min(axis=1) >= 10].iloc[::4]
    counts.to_csv(tmp_path / "counts", sep="\t")
    samples.to_csv(tmp_path / "samples", sep="\t")
    (tmp_path / "limma.R").write_text(LIMMA)
    subprocess.run(["Rscript", "limma.R"], cwd=tmp_path, check=True, capture_output=True)
    options = {"reference": "untreated", "block": "type", "filter": "none", "method": "voom"}
    for engine, threshold in [("native", 0), ("r", 0), ("native", 0.5), ("r", 0.5)]:
        result = dcut.analyze(counts, samples, **options, engine=engine, lfc_threshold=threshold)
        expected = pd.read_csv(tmp_path / str(threshold), index_col=0)[list(COLUMNS.values())]
        np.testing.assert_allclose(result.table[list(COLUMNS)], expected, rtol=1e-5, atol=1e-8)
        assert result.summary["labellings"]["permuted"] == 0
        assert (result.table["call"] != "none").sum() == (expected["adj.P.Val"] <= 0.05).sum() > 0


def test_under_engine_r_the_plain_candidate_follows_r(needs_r, monkeypatch):
    def plain(engine):
        options = {"reference": "control", "attributes": "sphered", "engine": engine}
        return dcut.analyze(*small_study(), **options).table["pvalue"].dropna()

    assert plain("r").to_numpy() == pytest.approx(plain("native").to_numpy(), rel=1e-5)
    monkeypatch.setattr(voom_in_r, "VOOM", voom_in_r.VOOM.replace("span = 0.5", "span = 0.1"))
    assert plain("r").to_numpy() != pytest.approx(plain("native").to_numpy(), rel=1e-3)


def test_its_report_speaks_of_no_permutations_or_candidates(tmp_path):
    dcut.analyze(*small_study(), reference="control", method="voom").write(tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "The calls are voom" in page and "Benjamini–Hochberg" in page
    assert "candidate" not in page and "The boundary" not in page
