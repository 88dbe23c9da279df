"""Plots with one point, bar or column per sample."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from dcut.diagnostics.findings import Findings
from dcut.diagnostics.sample_checks import Roster, SampleChecks
from dcut.report.plots import canvas
from dcut.report.plots.canvas import Plot, compact, dots, new_axes, short, told_apart
from dcut.report.plots.colours import PALETTE, group_colours, other_colours, sample_colours
from dcut.runtime.arrays import Bools, Floats

NAMED_SAMPLES = 60
CROWD = 32  # a figure grows for more names than these
EXACT_CELLS = 50_000  # larger images are resampled, and give no values under the pointer
BLOCK_MARKERS = "os^Dv"
KEYS_IN_A_LINE, LINE_HEIGHT = 3, 0.18  # a figure grows with its legend; inches


def libraries(samples: SampleChecks) -> Plot:
    """The reads in each sample; for continuous data, the range of its values."""
    roster = samples.roster
    title = "reads in all features" if samples.counts else samples.scale
    plot = Plot(new_axes("", title, _height(roster.levels), canvas.WIDTH * _growth(roster)))
    x, colours = np.arange(len(roster.names)), sample_colours(roster)
    width = min(220 * _growth(roster) / len(x), 24)
    low, lower, middle, upper, high = samples.quantiles
    if samples.counts:
        plot.axes.vlines(x, 0, samples.totals, colours, linewidth=width, capstyle="butt")
        plot.axes.set_ylim(bottom=0)
        plot.axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: compact(value)))
        pairs = zip(samples.totals, samples.size_factors, strict=True)
        details = [f"{total:,.0f} reads, size factor {factor:.2f}" for total, factor in pairs]
    else:
        plot.axes.vlines(x, low, high, colours, linewidth=min(width / 3, 1))
        plot.axes.vlines(x, lower, upper, colours, linewidth=width, capstyle="butt")
        plot.axes.hlines(middle, x - 0.4, x + 0.4, canvas.INK, linewidth=1.2)
        details = [f"median {value:.3g}" for value in middle]
    texts = [f"{who}\n{what}" for who, what in zip(roster.described(), details, strict=True)]
    plot.grid = {"rows": [""], "columns": texts}
    plot.axes.set_xlim(-0.5, len(x) - 0.5)
    _sample_ticks(plot, "x", roster)
    plot.points, plot.texts = np.array([x, samples.totals]), texts
    rings = _ring(plot, plot.points, roster, roster.suspected("shallow"))
    if len(x) <= NAMED_SAMPLES:  # the axis names them
        plot.labels = []
    plot.legend = [*_group_keys(roster), *rings]
    return plot


def pca(samples: SampleChecks, view: int = 0) -> Plot:
    """The first two principal components; view 1 is without the blocks."""
    roster, points = samples.roster, samples.components[view][0]
    blocks = sorted(set(roster.blocks))
    shapes = dict(zip(blocks, BLOCK_MARKERS, strict=False))
    shapes = shapes if len(shapes) == len(blocks) else {}
    plot = _components(samples, view, [*roster.levels, *shapes])
    if view == 0 and len(roster.levels) == 2 and (pairs := roster.pairs()):
        lines = LineCollection(list(points.T[pairs]), color="#ccd3dc", linewidth=0.7, zorder=1)
        plot.axes.add_collection(lines)
    markers = np.array([shapes[b] for b in roster.blocks] if shapes else ["o"] * points.shape[1])
    for group, colour in enumerate(group_colours(roster)):
        for marker in np.unique(markers[roster.groups == group]).tolist():
            chosen = (roster.groups == group) & (markers == marker)
            dots(plot.axes, points[:, chosen], colour, _size(points), marker=marker, alpha=0.85)
    keys = [
        (Line2D([], [], color=canvas.UNCALLED, marker=marker, linestyle=""), block)
        for block, marker in zip(told_apart(list(shapes), 16), shapes.values(), strict=True)
    ]
    plot.legend = [*_group_keys(roster), *keys, *_ring(plot, points, roster, roster.suspected())]
    if len(roster.names) <= NAMED_SAMPLES:
        plot.labels += _labels(points, roster, ~roster.suspected())
    return plot


def pca_by(samples: SampleChecks, column: str) -> Plot:
    """The same components, in the colours of a covariate."""
    values, points = samples.roster.covariates[column], samples.components[0][0]
    continuous = not isinstance(values[0], str)
    levels = [] if continuous else sorted(set(values))
    plot = _components(samples, 0, levels)
    style: dict[str, Any] = {"s": _size(points) ** 2, "linewidths": 0}
    if continuous:
        _colour_bar(
            plot, plot.axes.scatter(points[0], points[1], c=values, **style), short(column, 30)
        )
    else:
        colours = other_colours(samples.roster, len(levels))
        fills = [colours[levels.index(value)] for value in values]
        plot.axes.scatter(points[0], points[1], c=fills, **style)
        if keys := _keys(levels, colours):
            plot.legend = [(Line2D([], [], linestyle=""), f"{short(column)}:"), *keys]
    shown = [f"{value:g}" for value in values] if continuous else values
    pairs = zip(samples.roster.described(), shown, strict=True)
    plot.texts = [f"{who}\n{column}: {value}" for who, value in pairs]
    return plot


def correlation(samples: SampleChecks) -> Plot:
    """The correlation of each two samples."""
    values, roster, limits = samples.correlations, samples.roster, samples.correlation_range
    height = _height(roster.levels) * _growth(roster)
    plot = _image(roster, values, roster.names, "Pearson's r", "cividis", limits, height)
    _sample_ticks(plot, "y", roster)
    return plot


def heatmap(findings: Findings) -> Plot:
    """The top features in every sample."""
    found = findings.diagnostics
    names = findings.names(found.ranked[found.heat_ranks])
    height = max(canvas.HEIGHT, 1.6 + 0.15 * len(names))
    title = "standard deviations from the mean"
    plot = _image(found.samples.roster, found.heat, names, title, "RdBu_r", (-2.5, 2.5), height)
    plot.axes.set_yticks(range(len(names)), told_apart(names), fontsize=canvas.name_size(names))
    plot.axes.tick_params("y", length=0)
    plot.grid = {**(plot.grid or {}), "ranks": found.heat_ranks.tolist()}
    return plot


def _components(samples: SampleChecks, view: int, keys: list[str]) -> Plot:
    points, shares = samples.components[view]
    x, y = (f"PC{axis} ({share:.0%} of the variance)" for axis, share in enumerate(shares, 1))
    size = _growth(samples.roster) * np.array([_height(keys), canvas.WIDTH])
    plot = Plot(new_axes(x, y, *size), points, samples.roster.described())
    plot.axes.margins(0.1)
    return plot


def _growth(roster: Roster) -> float:
    """By how much a figure is enlarged, so that every sample's name can be read."""
    return max(len(roster.names) / CROWD, 1) ** 0.85 if len(roster.names) <= NAMED_SAMPLES else 1


def _size(points: Floats) -> float:
    return float(np.interp(points.shape[1], [20, 100, 1000], [8, 6, 3.5]))


def _height(keys: list[str]) -> float:
    lines = min(len(keys), len(PALETTE)) // KEYS_IN_A_LINE
    return canvas.HEIGHT + LINE_HEIGHT * max(lines - 2, 0)


def _image(
    roster: Roster,
    values: Floats,
    rows: list[str],
    title: str,
    colours: str,
    limits: tuple[float, float],
    height: float,
) -> Plot:
    """Rows × samples, under a strip in the colours of the groups."""
    plot = Plot(new_axes(height=height, width=canvas.WIDTH * _growth(roster)))
    axes = plot.axes
    resampling = "none" if values.size <= EXACT_CELLS else "antialiased"
    image = axes.imshow(values, colours, aspect="auto", interpolation=resampling, clim=limits)
    _colour_bar(plot, image, title)
    axes.spines[:].set_visible(False)
    widths, strip = np.bincount(roster.groups) / len(roster.groups), 0.08 / height
    starts, fills = np.cumsum(widths) - widths, group_colours(roster)
    for start, width, colour in zip(starts, widths, fills, strict=True):
        patch = Rectangle((start, 1 + strip / 3), width, strip, facecolor=colour, clip_on=False)
        axes.add_artist(patch).set_transform(axes.transAxes)
    _sample_ticks(plot, "x", roster)
    plot.legend = _group_keys(roster)
    shown = np.char.mod("%.3g", values).tolist() if values.size <= EXACT_CELLS else None
    plot.grid = {"rows": rows, "columns": roster.names, "values": shown, "title": title}
    return plot


def _colour_bar(plot: Plot, colours: ScalarMappable, title: str) -> None:
    beside = plot.axes.inset_axes((1.03, 0.2, 0.03, 0.6))
    bar = plot.figure.colorbar(colours, cax=beside, ticks=MaxNLocator(5))
    bar.set_label(title, fontsize=8.5)
    bar.outline.set_visible(False)


def _sample_ticks(plot: Plot, which: str, roster: Roster) -> None:
    """Name every sample, the suspect ones in red; of many samples, only mark those."""
    axis = getattr(plot.axes, f"{which}axis")
    if len(roster.names) > NAMED_SAMPLES:
        axis.set_label_text(f"{len(roster.names):,} samples")
        axis.set_ticks(np.flatnonzero(roster.suspected()), labels=[])
        axis.set_tick_params(color=canvas.WARNING, length=6, width=1.5)
        return
    colours = [canvas.WARNING if suspect else "black" for suspect in roster.suspected()]
    canvas.write_names(plot.axes, which, roster.names, colours)


def _ring(plot: Plot, points: Floats, roster: Roster, chosen: Bools) -> list[tuple[Artist, str]]:
    """Circle and name the chosen samples; gives the legend's entry."""
    if not chosen.any():
        return []
    plot.labels += _labels(points, roster, chosen)[:NAMED_SAMPLES]
    ring = dots(plot.axes, points[:, chosen], canvas.WARNING, 12, mfc="none", mew=1.2)
    return [(ring, "to check")]


def _labels(points: Floats, roster: Roster, chosen: Bools) -> list[tuple[float, float, str]]:
    return [(points[0, at], points[1, at], roster.names[at]) for at in np.flatnonzero(chosen)]


def _group_keys(roster: Roster) -> list[tuple[Artist, str]]:
    return _keys(roster.levels, group_colours(roster))


def _keys(levels: list[str], colours: list[str]) -> list[tuple[Artist, str]]:
    """None if colours repeat; the pointer still names each sample's level."""
    if len(levels) > len(PALETTE):
        return []
    pairs = zip(colours, told_apart(levels), strict=True)
    return [(Patch(color=colour), level) for colour, level in pairs]
