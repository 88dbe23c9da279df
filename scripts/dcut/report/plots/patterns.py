"""The profiles of the patterns under `test: any`."""

import numpy as np

from dcut.diagnostics.findings import Findings
from dcut.preparation.contrast import BY_LEVEL
from dcut.report.plots.canvas import LINES, UNCALLED, Plot, new_axes, short

UPRIGHT = 50  # characters in all the levels' names, beyond which they are turned


def patterns(findings: Findings) -> Plot:
    """Each pattern's mean effect at every level; that of the reference is 0."""
    levels, effect = findings.diagnostics.profile, findings.effect.removeprefix("largest ")
    title = effect.replace("largest ", "") + f" against {short(findings.summary['reference'])}"
    plot = Plot(new_axes(short(findings.summary["condition"]), f"mean {title}"))
    called = findings.table[findings.table["pattern"] != "none"]
    effects = called.reindex(columns=[BY_LEVEL + level for level in levels], fill_value=0.0)
    places, marks = np.arange(len(levels)), []
    for (name, members), colour in zip(effects.groupby(called["pattern"]), LINES, strict=False):
        means = members.mean().to_numpy()
        (line,) = plot.axes.plot(places, means, color=colour, marker="o", markersize=3.5)
        plot.legend.append((line, f"{name} ({len(members):,})"))
        marks += [(at, y, f"{name} at {levels[at]}\n{y:.2f}") for at, y in enumerate(means)]
    plot.axes.axhline(0, color=UNCALLED, linewidth=0.7, zorder=0)
    turned = 90 * (len("".join(levels)) > UPRIGHT)
    plot.axes.set_xticks(places, [short(level, 16) for level in levels], rotation=turned)
    plot.points, plot.texts = np.array([mark[:2] for mark in marks]).T, [mark[2] for mark in marks]
    return plot
