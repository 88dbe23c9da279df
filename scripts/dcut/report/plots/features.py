"""Plots with one point per feature."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from dcut.diagnostics.findings import Findings
from dcut.report.plots import canvas
from dcut.report.plots.canvas import (
    Plot,
    dots,
    logarithmic,
    new_axes,
    short,
    told_apart,
    whole_numbers,
)
from dcut.runtime.arrays import Floats, Ints

LABELLED = 12


def volcano(findings: Findings) -> Plot:
    """|score| against the effect: not every method has p-values that tell the strongest apart."""
    points = np.array([findings.ranked("log2FoldChange"), np.abs(findings.ranked("score"))])
    plot = Plot(new_axes(_effect_title(findings), "evidence, |score|"), points)
    plot.axes.axvline(0, color=canvas.UNCALLED, linewidth=0.6)
    plot.legend = by_call(plot, points, findings)
    plot.axes.set_ylim(bottom=0)
    strongest = np.argsort(-points[1, : findings.called], kind="stable")[:LABELLED]
    names = findings.names(findings.diagnostics.ranked[strongest])
    plot.labels = list(zip(*points[:, strongest], names, strict=True))
    return plot


def ma(findings: Findings) -> Plot:
    """The shrunken effect against the mean."""
    column, kind = (
        ("log2FoldChangeShrunk", ", shrunken") if findings.shrunken else ("log2FoldChange", "")
    )
    points = np.array([findings.ranked("baseMean"), findings.ranked(column)])
    plot = Plot(new_axes("", findings.effect + kind), points)
    points[0] = mean_axis(plot, "x", findings, points[0])
    plot.legend = by_call(plot, points, findings)
    plot.axes.axhline(0, color=canvas.INK, linewidth=0.6)
    return plot


def filtering(findings: Findings) -> Plot:
    """The means of the tested and of the filtered features."""
    plot = Plot(new_axes("", "features"))
    means = mean_axis(plot, "x", findings, findings.table["baseMean"].to_numpy(float))
    tested = np.zeros(len(means), bool)
    tested[findings.diagnostics.ranked] = True
    drawn = np.isfinite(means)
    scale = plot.axes.xaxis.get_transform()
    edges = scale.inverted().transform(np.histogram_bin_edges(scale.transform(means[drawn]), 50))
    inside = np.clip(means, edges[0], edges[-1])  # against rounding in the transform
    kept, every = (np.histogram(inside[chosen], edges)[0] for chosen in (drawn & tested, drawn))
    below = plot.axes.stairs(kept, edges, fill=True, color="#4a5a70")
    above = plot.axes.stairs(every, edges, baseline=kept, fill=True, color="#ccd3dc")
    hidden = np.count_nonzero(~drawn & ~tested)
    filtered = f"filtered ({np.count_nonzero(~tested):,}"
    filtered += f"; {hidden:,} empty, not drawn)" if hidden else ")"
    plot.legend = [(below, f"tested ({np.count_nonzero(tested):,})"), (above, filtered)]
    whole_numbers(plot.axes)
    plot.axes.set_ylim(0, 1.05 * max(every.max(), 1))
    return plot


def by_call(
    plot: Plot, points: Floats, findings: Findings, ranks: Ints | slice = slice(None)
) -> list[tuple[Artist, str]]:
    """Draw the points of these ranks in the colours of their calls; gives the legend's entries."""
    calls = findings.calls[ranks]
    size = float(np.interp(np.log10(len(calls)), [1, 2, 4, 6], [8, 5, 2.6, 1.3]))
    entries: list[tuple[Artist, str]] = []
    kinds = ((0, canvas.UNCALLED, "not called"), (-1, canvas.DOWN, "down"), (1, canvas.UP, "up"))
    for call, colour, name in (kinds[0], (1, canvas.UP, "changed")) if findings.joint else kinds:
        chosen = points[:, calls == call]
        rare = call and chosen.shape[1] < 100
        dots(plot.axes, chosen, colour, max(size, 4) if rare else size, alpha=0.8 if call else 0.55)
        entries.insert(0, (key(colour), f"{name} ({chosen.shape[1]:,})"))
    return entries


def key(colour: str) -> Artist:
    """A dot for a legend."""
    return Line2D([], [], color=colour, marker="o", linestyle="", markersize=5.5, mew=0)


def mean_axis(plot: Plot, which: str, findings: Findings, means: Floats) -> Floats:
    """Set the axis `x` or `y` up for `baseMean`; gives the means, NaN where it cannot show them."""
    counts = findings.summary["data_type"] == "counts"
    plot.axes.set(**{f"{which}label": "mean normalised count" if counts else "mean value"})
    if not findings.diagnostics.log_ratio:
        return means
    positive = means[means > 0]
    logarithmic(
        plot.axes, which, narrow=positive.max(initial=0) < 100 * positive.min(initial=np.inf)
    )
    return np.where(means > 0, means, np.nan)


def _effect_title(findings: Findings) -> str:
    if findings.summary["test"] != "difference":
        return short(findings.effect, 60)
    reference, treatment = told_apart(findings.groups, 18)
    gap = " " if len(reference + treatment) <= 36 else "\n"
    return f"{findings.effect}, {treatment}{gap}vs {reference}"
