"""Distributions of counts and of attributes: Figures 1, 2, 11 and 12."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dcut_benchmark.bei2016.exhibits.results import Results, data_name
from dcut_benchmark.bei2016.models import Models

AXES = {
    "voom": "moderated t of voom",
    "limma": "moderated t of limma",
    "deseq2": "Wald z of DESeq2",
}
MARKS = {
    "voom": {"marker": "o", "mec": "#0072B2", "ms": 9},
    "limma": {"marker": "^", "mec": "black", "ms": 7},
    "voom+limma": {"marker": "x", "mec": "#D55E00", "ms": 5},
}
LEVEL = 0.05
ZOOM = 100  # probes on either side of the cutoff of voom


def joint_attributes(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """Figure 1."""
    figure.set_size_inches(10, 5)
    genes, probes = results.table("expression"), results.table("probes")
    left, right = figure.subplots(1, 2)
    _cloud(left, genes, "deseq2", "voom", f"(a) {len(genes):,} genes")
    _cloud(right, probes, "voom", "limma", f"(b) {len(probes):,} probes")
    parts = [genes.assign(panel="a"), probes[["feature", "voom", "limma"]].assign(panel="b")]
    names = (data_name(results.plan[key]) for key in ("rnaseq", "methylation"))
    return pd.concat(parts), "Data: (a) {}; (b) {}. One analysis of all samples.".format(*names)


def methylation_calls(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """Figure 12."""
    figure.set_size_inches(12, 4.5)
    calls = [f"called_by_{method}" for method in MARKS]
    probes = results.table("probes")[["feature", "voom", "limma", *calls]]
    titles = ("(a) all probes", "(b) lower cutoff of voom", "(c) upper cutoff of voom")
    for axes, side, name in zip(figure.subplots(1, 3), (0, -1, 1), titles, strict=True):
        shown = probes
        if side:
            ranks = (side * probes["voom"]).rank(ascending=False)
            called_on_side = (probes["called_by_voom"] & (side * probes["voom"] > 0)).sum()
            shown = probes[(ranks - called_on_side).abs() <= ZOOM]
        _cloud(axes, shown, "voom", "limma", name)
        axes.locator_params("x", nbins=5)
        for method, mark in MARKS.items():
            called = shown[shown[f"called_by_{method}"]]
            text = f"DC {method}: {len(called)}"
            axes.plot(called["voom"], called["limma"], ls="", mfc="none", label=text, **mark)
    figure.axes[0].legend(loc="lower right", fontsize=8)
    return probes, (
        f"Data: {data_name(results.plan['methylation'])}. One analysis at a target FDR of 0.01, "
        "with the first seed of Table 5."
    )


def gene_models(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """Figure 2. Each example has the median mean among the mixtures with that many components."""
    figure.set_size_inches(11, 7)
    models, tested = results.models, results.table("bootstrap")
    panels = figure.subplot_mosaic("add;bdd;cdd")
    means, histograms, parts = models.counts.mean(axis=1), models.histograms(), []
    for components, letter in enumerate("abc", 1):
        genes = np.flatnonzero(models.mixture_like & (models.components == components))
        for gene in genes[np.argsort(means[genes])][len(genes) // 2 :][:1]:
            axes, edges = panels[letter], models.edges[gene]
            observed, binomial, mixture = histograms[:, gene]
            middles = (edges[1:] + edges[:-1]) / 2
            axes.bar(middles, observed, np.diff(edges), color="white", edgecolor="0.4")
            axes.plot(middles, mixture, color="#D55E00", label="mixture")
            axes.plot(middles, binomial, "--", color="#0072B2", label="negative binomial")
            axes.set(xlabel="reads", ylabel="share of samples")
            axes.set_title(f"({letter}) {components} component{'s' * (components > 1)}", loc="left")
            axes.legend(fontsize=8)
            shares = {"observed": observed, "nb": binomial, "mixture": mixture}
            parts.append(pd.DataFrame({"panel": letter, "gene": gene, "reads": middles, **shares}))
    fits = _fits(panels["d"], models, "(d) ").merge(tested, how="left").assign(panel="d")
    significant = (tested[["p_not_nb", "p_not_mixture"]] <= LEVEL).mean()
    return pd.concat([*parts, fits]), (
        f"Data: {data_name(results.setting('simulation').data)}, {len(means):,} genes in "
        f"{models.counts.shape[1]} samples. Bootstrap of {len(tested):,} genes with "
        f"{results.plan['bootstrap_datasets']:,} data sets each: at p ≤ {LEVEL}, "
        "{:.1%} are not negative binomial and {:.1%} are not their mixture.".format(*significant)
    )


def taqman_models(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """Figure 11."""
    figure.set_size_inches(7, 6.5)
    genes, lanes = results.site_models.counts.shape
    return _fits(figure.subplots(), results.site_models, ""), (
        f"Data: {data_name(results.plan['site'])}, {genes} changed TaqMan genes in the {lanes} "
        "lanes of the first library of sample B, after RUVg. One fit."
    )


def _fits(axes: Axes, models: Models, letter: str) -> pd.DataFrame:
    binomial, mixture = models.correlations
    for components, colour in enumerate(("#009E73", "#0072B2", "#D55E00"), 1):
        own = models.components == components
        text = f"{components} component{'s' * (components > 1)}: {own.mean():.1%}"
        axes.plot(binomial[own], mixture[own], ".", ms=3, color=colour, label=text, rasterized=True)
    axes.axline((1, 1), slope=1, color="0.4", lw=1)
    axes.set(xlabel="correlation with the negative binomial", ylabel="correlation with the mixture")
    axes.set_title(f"{letter}{models.mixture_like.mean():.1%} above the diagonal", loc="left")
    axes.legend(loc="lower right", markerscale=3)
    columns = {"components": models.components, "r_nb": binomial, "r_mixture": mixture}
    return pd.DataFrame(columns).reset_index(names="gene")


def _cloud(axes: Axes, table: pd.DataFrame, x: str, y: str, title: str) -> None:
    axes.plot(table[x], table[y], ".", ms=2, color="0.5", rasterized=True)
    axes.set(xlabel=AXES[x], ylabel=AXES[y])
    axes.set_title(title, loc="left")
