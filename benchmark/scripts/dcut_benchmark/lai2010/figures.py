"""Figures 1 to 5 of Lai (2010). Each is written as PNG and PDF, and its numbers as TSV."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dcut_benchmark.lai2010.statistics import ADJUSTED, KS, PLAIN, Tables

NAMES = ("Student's t", "SAM t", "moderated t")
LABELS = dict(zip(PLAIN + ADJUSTED, (*NAMES, *(f"adjusted {n}" for n in NAMES)), strict=True))
COLOURS = dict(zip(PLAIN + ADJUSTED, 2 * ("#0072B2", "#D55E00", "#009E73"), strict=True))
SHOWN_K = 3.0

Panels = dict[str, pd.DataFrame]


def write_figure(number: int, tables: dict[float, Tables], source: str, stem: Path) -> None:
    """`tables` holds the output of `tabulate` by k; `source` labels the figure and every row."""
    title, size, draw = FIGURES[number]
    figure = Figure(figsize=size, layout="constrained")
    panels = draw(figure, tables)
    figure.suptitle(f"Figure {number}. {title} ({source} libraries)")
    for suffix in (".png", ".pdf"):
        figure.savefig(stem.with_suffix(suffix), dpi=130)
    numbers = pd.concat(table.assign(source=source, panel=panel) for panel, table in panels.items())
    numbers.to_csv(stem.with_suffix(".tsv"), sep="\t", index=False, float_format="%.6g")


def _normality(figure: Figure, tables: dict[float, Tables]) -> Panels:
    grid = figure.add_gridspec(1, 2, width_ratios=(3, 2))
    left, right = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
    normality, fdr = tables[0]["normality"], tables[0]["fdr"]
    for position, (name, rows) in enumerate(normality.groupby("range", sort=False), 1):
        axes = left.add_subplot(2, 3, position)
        axes.bar(rows["pvalue"], rows["count"], 0.05, align="edge", color="0.6")
        axes.set_title(f"range {name}", fontsize="medium")
    left.supxlabel("(a) Shapiro–Wilk p-value", fontsize="medium")
    left.supylabel("tags (up to 10,000 per class)", fontsize="medium")
    _fdr_curves(right.subplots(), fdr, "b", top=1)
    right.axes[0].legend()
    return {"a": normality, "b": fdr}


def _filter(figure: Figure, tables: dict[float, Tables]) -> Panels:
    left, right = figure.subplots(1, 2)
    low = np.linspace(0, 100, 201)
    # The larger root of (max − min)² = 2k²(max + min).
    limits = pd.concat(
        pd.DataFrame(
            {"filter_k": k, "minimum": low, "maximum": low + k**2 + k * np.sqrt(k**2 + 4 * low)}
        )
        for k in KS
    )
    ranges = tables[0]["ranges"].query("count > 0")
    for colour, k in enumerate((0, *KS)):
        rows = ranges[ranges["filter_k"] == k]
        label = f"{f'k = {k:g}' if k else 'no filter'}: {rows['count'].sum():,} tags"
        right.loglog(rows["range"], rows["count"], "o-", color=f"C{colour}", label=label, ms=3)
    for colour, k in enumerate(KS, 1):
        rows = limits[limits["filter_k"] == k]
        left.plot(rows["minimum"], rows["maximum"], color=f"C{colour}", label=f"k = {k:g}")
    left.fill_between(low, low, color="0.9", label="impossible")
    left.set(xlabel="minimum count", ylabel="maximum count", title="(a) excluded below the curve")
    right.set(xlabel="range of scaled counts", ylabel="tags", title="(b) distribution of the range")
    left.legend()
    right.legend()
    return {"a": limits, "b": ranges}


def _filtered_fdr(figure: Figure, tables: dict[float, Tables]) -> Panels:
    panels = {panel: tables[k]["fdr"] for panel, k in zip("abcd", KS, strict=True)}
    for axes, (panel, fdr) in zip(figure.subplots(2, 2).flat, panels.items(), strict=True):
        _fdr_curves(axes, fdr, panel, top=0.6)
    figure.axes[-1].legend()
    return panels


def _scatter(figure: Figure, tables: dict[float, Tables]) -> Panels:
    panels = {}
    plots = (("a", 0, "limma"), ("b", SHOWN_K, "limma"), ("c", SHOWN_K, "lai_student_t"))
    for axes, (panel, k, name) in zip(figure.subplots(1, 3), plots, strict=True):
        scores = panels[panel] = tables[k]["scores"][["k", "tags", "student_t", name]]
        axes.plot(scores["student_t"], scores[name], ".", ms=2, alpha=0.4, rasterized=True)
        axes.axline((0, 0), slope=1, color="0.5", lw=0.8)
        shown = "" if k else f", top {len(scores):,}"
        axes.set(xlabel=LABELS["student_t"], ylabel=LABELS[name])
        axes.set_title(f"({panel}) {_data(scores)}{shown}", fontsize="medium")
    return panels


def _distributions(figure: Figure, tables: dict[float, Tables]) -> Panels:
    panels = {"a": tables[0]["densities"], "b": tables[SHOWN_K]["densities"]}
    plots = [(p, name) for p, names in (("a", PLAIN), ("b", PLAIN + ADJUSTED)) for name in names]
    for axes, (panel, name) in zip(figure.subplots(3, 3).flat, plots, strict=True):
        rows = panels[panel][panels[panel]["statistic"] == name]
        width = np.diff(rows["value"])[0]
        axes.bar(rows["value"], rows["observed"], width, color="0.75", label="observed")
        axes.plot(rows["value"], rows["permuted"], color="black", lw=1, label="permuted")
        axes.set(xlabel=LABELS[name], ylabel="density")
        axes.set_title(f"({panel}) {_data(rows)}", fontsize="medium")
    figure.axes[0].legend()
    return panels


def _fdr_curves(axes: Axes, fdr: pd.DataFrame, panel: str, top: float) -> None:
    for name in fdr["statistic"].unique():
        rows = fdr[fdr["statistic"] == name]
        style = "--" if name in ADJUSTED else "-"
        axes.semilogx(rows["rank"], rows["fdr"], style, color=COLOURS[name], label=LABELS[name])
    axes.axhline(0.05, color="0.6", lw=0.8)
    axes.set(xlabel="rank", ylabel="estimated FDR", ylim=(0, top), title=f"({panel}) {_data(fdr)}")


def _data(table: pd.DataFrame) -> str:
    k, tags = table["k"].iloc[0], table["tags"].iloc[0]
    return f"{f'k = {k:g}' if k else 'no filter'}: {tags:,} tags"


FIGURES = {
    1: ("Normality by range, and FDR without a filter", (13, 5), _normality),
    2: ("The range filter", (11, 4.5), _filter),
    3: ("Estimated FDR of the six statistics", (11, 8), _filtered_fdr),
    4: ("The statistics compared", (13, 4.5), _scatter),
    5: ("Observed and permuted distributions", (12, 9), _distributions),
}
