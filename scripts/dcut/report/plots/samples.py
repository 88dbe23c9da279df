"""Plots with one point, bar or column per sample."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from dcut.arrays import Bools, Floats
from dcut.diagnostics.findings import Findings
from dcut.diagnostics.sample_checks import SampleChecks
from dcut.report.plots import canvas
from dcut.report.plots.canvas import Plot, compact, dots, name_ticks, new_axes, told_apart

NAMED_SAMPLES = 32
LABELLED_SAMPLES = 16
EXACT_CELLS = 50_000  # larger images are resampled, and give no values under the pointer
LEGEND_ROOM = 40  # letters, where the samples' names narrow the axes
BLOCK_MARKERS = "os^Dv"


def libraries(findings: Findings) -> Plot:
    """The reads in each sample; for continuous data, the range of its values."""
    samples = findings.diagnostics.samples
    counts = findings.summary["data_type"] == "counts"
    plot = Plot(new_axes("", "reads in all features" if counts else samples.scale))
    x = np.arange(len(samples.names))
    colours = np.array(canvas.GROUPS)[samples.labels.astype(int)]
    width = min(220 / len(x), 24)
    low, lower, middle, upper, high = samples.quantiles
    if counts:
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
    texts = [f"{who}\n{what}" for who, what in zip(_who(findings), details, strict=True)]
    plot.grid = {"rows": [""], "columns": texts}
    plot.axes.set_xlim(-0.5, len(x) - 0.5)
    _sample_ticks(plot, "x", samples)
    tops = np.array([x, samples.totals])
    rings = _ring(plot, tops, samples, samples.shallow)
    plot.legend([*_groups(findings), *rings], room=LEGEND_ROOM)
    return plot


def pca(findings: Findings, view: int = 0) -> Plot:
    """The first two principal components; view 1 is without the blocks."""
    samples = findings.diagnostics.samples
    points, shares = samples.components[view]
    x, y = (f"PC{axis} ({share:.0%} of the variance)" for axis, share in enumerate(shares, 1))
    plot = Plot(new_axes(x, y), points, _who(findings))
    blocks = sorted(set(samples.blocks))
    shapes = dict(zip(blocks, BLOCK_MARKERS, strict=False))
    shapes = shapes if len(shapes) == len(blocks) else {}
    markers = np.array([shapes[b] for b in samples.blocks] if shapes else ["o"] * points.shape[1])
    size = float(np.interp(points.shape[1], [20, 100, 1000], [8, 6, 3.5]))
    for label, colour in enumerate(canvas.GROUPS):
        for marker in np.unique(markers).tolist():
            chosen = (samples.labels == label) & (markers == marker)
            dots(plot.axes, points[:, chosen], colour, size, marker=marker, alpha=0.85)
    plot.axes.margins(0.1)
    keys = [
        (Line2D([], [], color=canvas.UNCALLED, marker=marker, linestyle=""), block)
        for block, marker in zip(told_apart(list(shapes), 16), shapes.values(), strict=True)
    ]
    plot.legend([*_groups(findings), *keys, *_ring(plot, points, samples, _suspect(samples))])
    if len(samples.names) <= LABELLED_SAMPLES:
        plot.labels += _labels(points, samples, ~_suspect(samples))
    return plot


def correlation(findings: Findings) -> Plot:
    """The correlation of each two samples."""
    samples = findings.diagnostics.samples
    values = samples.correlations
    others = values[~np.eye(len(values), dtype=bool) & ~np.isnan(values)]
    limits = (others.min(), others.max()) if len(others) else (0, 1)
    plot = _image(findings, values, samples.names, "Pearson's r", "cividis", limits, canvas.HEIGHT)
    _sample_ticks(plot, "y", samples)
    return plot


def heatmap(findings: Findings) -> Plot:
    """The top features in every sample."""
    heat, names = findings.diagnostics.samples.heat, findings.names(findings.diagnostics.heat_rows)
    height = max(canvas.HEIGHT, 1.6 + 0.15 * len(heat))
    title = "standard deviations from the mean"
    plot = _image(findings, heat, names, title, "RdBu_r", (-2.5, 2.5), height)
    name_ticks(plot.axes, "y", names)
    return plot


def _image(
    findings: Findings,
    values: Floats,
    rows: list[str],
    title: str,
    colours: str,
    limits: tuple[float, float],
    height: float,
) -> Plot:
    """Rows × samples, under a strip in the colours of the groups."""
    samples = findings.diagnostics.samples
    plot = Plot(new_axes(height=height))
    axes = plot.axes
    resampling = "none" if values.size <= EXACT_CELLS else "antialiased"
    image = axes.imshow(values, colours, aspect="auto", interpolation=resampling, clim=limits)
    beside = axes.inset_axes((1.03, 0.2, 0.03, 0.6))
    bar = plot.figure.colorbar(image, cax=beside, ticks=MaxNLocator(5))
    bar.set_label(title, fontsize=8.5)
    bar.outline.set_visible(False)
    axes.spines[:].set_visible(False)
    split, strip = 1 - samples.labels.mean(), 0.08 / height
    for start, width, colour in zip((0, split), (split, 1 - split), canvas.GROUPS, strict=True):
        patch = Rectangle((start, 1 + strip / 3), width, strip, facecolor=colour, clip_on=False)
        axes.add_artist(patch).set_transform(axes.transAxes)
    _sample_ticks(plot, "x", samples)
    plot.legend(_groups(findings), above=1 + 2 * strip, room=LEGEND_ROOM)
    shown = np.char.mod("%.3g", values).tolist() if values.size <= EXACT_CELLS else None
    plot.grid = {"rows": rows, "columns": samples.names, "values": shown, "title": title}
    return plot


def _sample_ticks(plot: Plot, which: str, samples: SampleChecks) -> None:
    """Name every sample, the suspect ones in red; of many samples, only mark those."""
    axis = getattr(plot.axes, f"{which}axis")
    if len(samples.names) > NAMED_SAMPLES:
        axis.set_label_text(f"{len(samples.names):,} samples")
        axis.set_ticks(np.flatnonzero(_suspect(samples)), labels=[])
        axis.set_tick_params(color=canvas.WARNING, length=6, width=1.5)
        return
    name_ticks(plot.axes, which, samples.names)
    for label, suspect in zip(axis.get_ticklabels(), _suspect(samples), strict=True):
        label.set_color(canvas.WARNING if suspect else "black")


def _ring(
    plot: Plot, points: Floats, samples: SampleChecks, chosen: Bools
) -> list[tuple[Artist, str]]:
    """Circle and name the chosen samples; gives the legend's entry."""
    if not chosen.any():
        return []
    plot.labels += _labels(points, samples, chosen)[:LABELLED_SAMPLES]
    ring = dots(plot.axes, points[:, chosen], canvas.WARNING, 12, mfc="none", mew=1.2)
    return [(ring, "to check")]


def _labels(points: Floats, samples: SampleChecks, chosen: Bools) -> list[tuple[float, float, str]]:
    return list(zip(*points[:, chosen], samples.named(chosen), strict=True))


def _suspect(samples: SampleChecks) -> Bools:
    return samples.swapped | samples.outlying | samples.shallow


def _groups(findings: Findings) -> list[tuple[Artist, str]]:
    pairs = zip(canvas.GROUPS, told_apart(findings.groups, 16), strict=True)
    return [(Patch(color=colour), level) for colour, level in pairs]


def _who(findings: Findings) -> list[str]:
    """Each sample's id over its group and block."""
    samples = findings.diagnostics.samples
    blocks = [f", {block}" for block in samples.blocks] or [""] * len(samples.names)
    return [
        f"{name}\n{findings.groups[int(label)]}{block}"
        for name, label, block in zip(samples.names, samples.labels, blocks, strict=True)
    ]
