"""Chosen features' values by group, with a panel for each."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from dcut.diagnostics.findings import Findings
from dcut.diagnostics.sample_checks import Roster
from dcut.report.plots import canvas
from dcut.report.plots.canvas import Plot, Sheet, told_apart
from dcut.report.plots.colours import sample_colours
from dcut.runtime.arrays import Floats

PANELS_IN_A_REPORT = 12
PANEL_HEIGHT, PANEL_MARGIN, GROUP_WIDTH, LETTER = 1.6, 0.7, 0.3, 0.07  # inches
REACH = 0.28  # of a group's dots to either side, where the next group is 1 away


@dataclass
class Panels(Plot):
    """A figure of several axes."""

    def finish(self) -> None:
        """Lay the figure out, once for all formats."""
        self.figure.tight_layout(pad=0.6)
        self.figure.set_layout_engine("none")


def values(findings: Findings, most: int | None = None) -> Plot:
    """Each sample's value, each group's mean, and the feature's adjusted p-value."""
    found = findings.diagnostics
    assert found.chosen is not None
    rows, levels = found.chosen.rows[:most], told_apart(found.roster.levels)
    width = PANEL_MARGIN + GROUP_WIDTH * max(len(levels), 3)
    across = min(len(rows), max(int(canvas.WIDTH // width), 1))
    down, width = -(-len(rows) // across), max(width, canvas.WIDTH / max(across, 2))
    longest = LETTER * max(map(len, levels))
    turned = longest > (width - PANEL_MARGIN) / len(levels)
    size = across * width + 0.3, down * PANEL_HEIGHT + 0.7 + longest * turned
    figure = FigureCanvasAgg(Sheet(figsize=size)).figure
    figure.supylabel(found.samples.scale, fontsize=8.5)
    names, table = told_apart(findings.names(rows)), findings.table.iloc[rows]
    for at, (name, call, padj) in enumerate(zip(names, table["call"], table["padj"], strict=True)):
        axes = figure.add_subplot(down, across, at + 1)
        _strips(axes, found.roster, found.chosen.values[at])
        verdict = "filtered" if call == "filtered" else "" if np.isnan(padj) else f"padj {padj:.2g}"
        axes.set_title(f"{name}\n{verdict}", fontsize=8.5)
        lowest = at + across >= len(rows)
        axes.set_xticks(range(len(levels)), levels if lowest else [], rotation=90 * turned)
    return Panels(figure.axes[0])


def _strips(axes: Axes, roster: Roster, heights: Floats) -> None:
    groups, sizes = roster.groups, np.bincount(roster.groups)
    within = np.arange(len(groups)) - (np.cumsum(sizes) - sizes)[groups]
    x = groups + REACH * ((2 * within + 1) / sizes[groups] - 1)
    pairs = np.column_stack([x, heights])[np.array(roster.pairs(), int).reshape(-1, 2)]
    axes.add_collection(LineCollection(list(pairs), color="#ccd3dc", linewidth=0.6, zorder=0))
    size = np.interp(sizes.max(), [5, 50], [22, 6])
    axes.scatter(x, heights, size, sample_colours(roster), linewidths=0)
    known = ~np.isnan(heights)
    shown = np.unique(groups[known])
    means = [heights[known & (groups == group)].mean() for group in shown]
    axes.hlines(means, shown - REACH, shown + REACH, canvas.INK, linewidth=1.2)
    axes.margins(y=0.08)
    axes.set_xlim(-0.55, len(sizes) - 0.45)
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
