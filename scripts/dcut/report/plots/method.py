"""Plots of what the method learned."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.artist import Artist

from dcut.diagnostics.findings import Findings
from dcut.report.plots import canvas
from dcut.report.plots.canvas import Plot, dots, new_axes, short, whole_numbers
from dcut.report.plots.features import by_call, key, mean_axis
from dcut.runtime.arrays import Floats, Ints

ZOOM = 2.2  # how many times the reach of the cloud and the boundary the axes extend at most


def boundary(findings: Findings) -> Plot:
    """The features over the permuted cloud; a lone attribute is drawn against the mean."""
    if (found := findings.diagnostics.boundary) is None:
        return _not_used()
    points, cloud = found.position.copy(), found.permuted.cloud.copy()
    scaled = ", rescaled" if found.rule.factors is not None else ""
    plot = Plot(new_axes(f"{short(found.lead)}{scaled}"), points)
    axes = plot.axes
    if found.others:
        mix = f"weighted mean of {short(', '.join(found.others), 30)}"
        axes.set_ylabel(mix if len(found.others) > 1 else f"{short(found.others[0])}{scaled}")
    else:
        means = mean_axis(plot, "y", findings, findings.table["baseMean"].to_numpy(float))
        points[1], cloud[1] = means[findings.diagnostics.ranked], means[found.cloud_rows]
    for axis in range(2 if found.others else 1):
        weakest_calls = points[axis, max(findings.called - 20, 0) : findings.called]
        reach = ZOOM * _reach(cloud[axis] if cloud.size else points[axis], weakest_calls)
        np.clip(points[axis], -reach, reach, out=points[axis])
        np.clip(cloud[axis], -reach, reach, out=cloud[axis])

    dots(axes, cloud, canvas.PERMUTED, 4 if cloud.shape[1] > 5000 else 6)
    entries = [*by_call(plot, points, findings), (key(canvas.PERMUTED), "permuted labels")]
    axes.margins(0.02)
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())  # the lines must not move the limits
    style: dict[str, Any] = {"color": canvas.INK, "linewidth": 0.9}
    lines: list[Artist] = [
        axes.axline((0, c / b), slope=-a / b, **style) if b else axes.axvline(c / a, **style)
        for a, b, c in found.lines
    ]
    plot.legend = [*entries, *((line, "boundary") for line in lines[:1])]
    return plot


def calls_by_fdr(findings: Findings) -> Plot:
    """The length of the list at each target."""
    found, fdr = findings.diagnostics, findings.summary["fdr"]
    plot = Plot(new_axes("target FDR", "features called"))
    axes = plot.axes
    curves: list[tuple[str, Ints, dict[str, Any]]]
    curves = [("dcut", found.combined, {"color": canvas.INK, "linewidth": 3})]
    parts = {
        f"dcut with {short(name, 14)} only": calls for name, calls in found.by_attribute.items()
    }
    if len(found.candidates) > 1:
        chosen = findings.summary["discovery"]["chosen"]
        curves[0] = f"dcut: {chosen} candidate", *curves[0][1:]
        parts = {f"{n} candidate, not used": y for n, y in found.candidates.items() if n != chosen}
    for (name, calls), colour in zip(parts.items(), cycle(canvas.LINES)):
        curves.append((name, calls, {"color": colour, "linewidth": 1.3}))
    for (tool, calls), dashes in zip(found.plain_calls.items(), ("--", ":"), strict=False):
        style = {"color": "#5a6574", "linewidth": 1.2, "linestyle": dashes}
        curves.append((f"{tool}'s own test", calls, style))
    plot.legend = [(axes.plot(found.targets, y, **style)[0], name) for name, y, style in curves]
    axes.axvline(fdr, color=canvas.UNCALLED, linewidth=0.7, zorder=0)
    highest = max(5, *(calls.max() for _, calls, _ in curves))
    axes.margins(0.02)
    axes.set(xlim=(0, found.targets[-1]), ylim=(-0.02 * highest, 1.04 * highest))
    whole_numbers(axes)

    marked = np.union1d(np.arange(10, len(found.targets), 10), np.searchsorted(found.targets, fdr))
    marks = [(name, found.targets[at], calls[at]) for name, calls, _ in curves for at in marked]
    plot.points = np.array([mark[1:] for mark in marks]).T
    plot.texts = [f"{name}\n{calls:,} calls at FDR {target:.3g}" for name, target, calls in marks]
    return plot


def scores(findings: Findings) -> Plot:
    """The k-th lowest observed score against the k-th lowest in the permuted labellings."""
    if (found := findings.diagnostics.boundary) is None:
        return _not_used()
    null, observed = found.permuted, found.scores
    plot = Plot(new_axes("score expected from permuted labels", "observed score"))
    places = np.argsort(observed)[null.ranks]
    low, expected, high = np.quantile(null.ordered, [0.05, 0.5, 0.95], axis=0)
    band = plot.axes.fill_between(expected, low, high, color=canvas.PERMUTED, linewidth=0)
    plot.axes.plot(expected[[0, -1]], expected[[0, -1]], color="#a8872e", linewidth=0.8)
    points = np.array([expected, observed[places]])
    entries = by_call(plot, points, findings, places)
    plot.legend = [
        *((dot, text.split(" (")[0]) for dot, text in entries),
        (band, "permuted labels"),
    ]
    return plot


def _not_used() -> Plot:
    """Every contrast has the same PDF files; the page leaves these out."""
    plot = Plot(new_axes("", ""))
    plot.axes.set_axis_off()
    plot.axes.text(0.5, 0.5, "These calls do not rest on permuted labels.", ha="center")
    return plot


def _reach(cloud: Floats, calls: Floats) -> float:
    """How far nearly all of the cloud, and the calls next to the boundary, lie from 0."""
    return float(max(np.nanquantile(np.abs(cloud), 0.999), np.abs(calls).max(initial=0))) or 1.0
