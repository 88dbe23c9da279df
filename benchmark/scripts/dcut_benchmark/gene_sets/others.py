"""The usual tests of gene sets, on the sets and the genes that dcut tests."""

import numpy as np
import pandas as pd
from dcut.attributes.r.session import r_function, statistics_of
from dcut.discovery.pvalues import benjamini_hochberg
from dcut.runtime.arrays import Bools, Floats, Ints
from scipy.stats import hypergeom, norm, rankdata

CAMERA = """
function(counts, group, block, set, gene) {
    design <- model.matrix(if (length(unique(block)) > 1) ~ group + factor(block) else ~group)
    y <- limma::voom(edgeR::calcNormFactors(edgeR::DGEList(counts)), design)
    test <- function(correlation) limma::camera(
        y, split(gene, set), design, contrast = 2, inter.gene.cor = correlation, sort = FALSE
    )$PValue
    c(test(0.01), test(NA))
}
"""


def independent_tests(table: pd.DataFrame, sets: list[Ints]) -> dict[str, Floats]:
    """Adjusted p-values. `sets` has rows of `table`, which holds the tested genes."""
    plain, signs = table["padj_voom"].to_numpy() <= 0.05, np.sign(table["log2FoldChange"])
    pvalues = {
        "hypergeometric": _over_represented(table["call"].to_numpy() == [["up"], ["down"]], sets),
        "hypergeometric_voom": _over_represented(plain & (signs.to_numpy() == [[1], [-1]]), sets),
        "ranks": _rank_sum(table["score"].fillna(0).to_numpy(), sets),
    }
    return {name: benjamini_hochberg(p) for name, p in pvalues.items()}


def camera(counts: Floats, labels: Bools, blocks: Ints, sets: list[Ints]) -> dict[str, Floats]:
    """limma's camera on voom's values, with its default correlation and with each set's own."""
    numbers = np.repeat(np.arange(len(sets)), list(map(len, sets)))
    found = r_function("camera", CAMERA)(counts, labels, blocks, numbers, np.concatenate(sets) + 1)
    fixed, estimated = map(benjamini_hochberg, np.split(statistics_of(found), 2))
    return {"camera": fixed, "camera_estimated": estimated}


def _over_represented(calls: Bools, sets: list[Ints]) -> Floats:
    """Twice the smaller p-value of the two directions."""
    inside = np.array([calls[:, rows].sum(axis=1) for rows in sets])
    sizes = np.array([[len(rows)] for rows in sets])
    tails = hypergeom.sf(inside - 1, calls.shape[1], calls.sum(axis=1), sizes)
    return np.asarray(np.minimum(2 * np.min(tails, axis=1), 1))


def _rank_sum(scores: Floats, sets: list[Ints]) -> Floats:
    """Wilcoxon's test of a set against the other genes: like preranked GSEA, it permutes genes."""
    ranks, count, sizes = rankdata(scores), len(scores), np.array(list(map(len, sets)))
    excess = np.array([ranks[rows].sum() for rows in sets]) - sizes * (count + 1) / 2
    return np.asarray(
        2 * norm.sf(np.abs(excess) / np.sqrt(sizes * (count - sizes) * (count + 1) / 12))
    )
