"""All methods in one setting: Figures 4 to 6, and 8 to 10."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import stats

from dcut_benchmark.bei2016.comparison import discovery_curves, usable
from dcut_benchmark.bei2016.exhibits.results import COMPARED, Results, label, runs_note
from dcut_benchmark.bei2016.settings import CONFIGURATIONS, DC, MAIN_TARGETS
from dcut_benchmark.rivals import RIVALS

BLUE, RED = "#0072B2", "#D55E00"
FDR_REACH = 3  # times the target; higher bars are cut, and carry their value
HOLLOW = (
    "Hollow: the true FDR is above 1.1 × target, or under 0.5 true calls; the paper omits these."
)


def bars(figure: Figure, results: Results, key: str) -> tuple[pd.DataFrame, str]:
    """True calls and true FDR at both main targets."""
    names = (*CONFIGURATIONS, "calibrated", *RIVALS)
    table = results.rows(key, names)
    table = table[table["target"].isin(MAIN_TARGETS)]
    figure.set_size_inches(11, 8.5)
    panels, places = (
        figure.subplots(4, sharex=True, height_ratios=[3, 2] * 2),
        np.arange(len(names)),
    )
    for calls, fdr, target, letter in zip(
        panels[::2], panels[1::2], MAIN_TARGETS, "ab", strict=True
    ):
        rows = table[table["target"] == target].set_index("method").reindex(names)
        reach = stats.t.ppf(0.95, rows["runs"] - 1)
        colours = np.where(rows["controlled"].eq(True), BLUE, "0.75")
        calls.bar(places, rows["true_calls"], color=colours, yerr=reach * rows["true_calls_se"])
        calls.plot(places, rows["dc_true_calls"], "k_", ms=14)
        calls.set_ylabel("true calls")
        calls.set_title(f"({letter}) target FDR {target}", loc="left")
        fdr.bar(places, rows["fdr"], color=RED, yerr=reach * rows["fdr_se"])
        fdr.axhline(target, color="black", ls="--", lw=1)
        fdr.set(ylabel="true FDR", ylim=(0, FDR_REACH * target))
        for place in places[rows["fdr"] > FDR_REACH * target]:
            fdr.text(place, 2 * target, f"{rows['fdr'].iloc[place]:.2f}", ha="center", size=9)
        for place in places[rows["true_calls"].isna()]:
            calls.text(place, 0, " no result", rotation=90, ha="center", va="bottom")
    panels[-1].set_xticks(places, map(label, names), rotation=45, ha="right")
    note = (
        f"{results.source(key)} {runs_note(table, names)} Whiskers are 90% intervals. Grey: the "
        f"true FDR is above 1.1 × target. Black dashes: {DC} on the same runs."
    )
    if key == "seqc":
        lanes, bound = results.table("lanes"), results.plan["ks_bound"]
        lanes = lanes[lanes["setting"] == results.plan[key]]
        note += (
            f" Lanes were drawn {lanes['draws'].mean():.1f} times per run, and "
            f"{(lanes['ks_distance'] <= bound).mean():.0%} met the KS bound of {bound}."
        )
    return table, note


def by_target(figure: Figure, results: Results, key: str) -> tuple[pd.DataFrame, str]:
    """True calls and true FDR at every target."""
    table = results.rows(key)
    figure.set_size_inches(11, 5)
    left, right = figure.subplots(1, 2)
    draw_curves(left, table, "target", "true_calls")
    draw_curves(right, table, "target", "fdr")
    right.axline((0.01, 0.01), slope=1, color="0.5", ls="--", lw=1)
    left.set(xlabel="target FDR", ylabel="true calls")
    right.set(xlabel="target FDR", ylabel="true FDR")
    add_legend(figure)
    return table, f"{results.source(key)} {runs_note(table)} {HOLLOW}"


def by_length(figure: Figure, results: Results, key: str) -> tuple[pd.DataFrame, str]:
    """False discovery curves."""
    curves = discovery_curves(results.calls, results.table("ranks"), results.plan[key])
    figure.set_size_inches(9, 5.5)
    axes = figure.subplots()
    draw_curves(axes, curves, "calls", "fdr")
    axes.set(xlabel="features called", ylabel="true FDR")
    add_legend(figure)
    return curves, (
        f"{results.source(key)} {runs_note(results.rows(key))} In each run, every method calls as "
        f"many features as {DC} does at the targets 0.01 to 0.1."
    )


def draw_curves(axes: Axes, table: pd.DataFrame, x: str, y: str) -> None:
    """A line for each method; in rows of the summary, hollow points are those the paper omits."""
    for method in COMPARED:
        rows = table[table["method"] == method].dropna(subset=y).sort_values(x)
        if len(rows):
            style = _style(method)
            axes.plot(rows[x], rows[y], label=label(method), **style)
            if "controlled" in rows:
                hollow = rows[~usable(rows)]
                axes.plot(hollow[x], hollow[y], **style, ls="", mfc="white")


def add_legend(figure: Figure) -> None:
    """One legend for the curves of all panels."""
    lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    names = [name for name in map(label, COMPARED) if name in lines]
    figure.legend([lines[name] for name in names], names, loc="outside right center", fontsize=9)


def _style(method: str) -> dict[str, Any]:
    if method not in RIVALS:
        colour, size = (BLUE, 8) if method == DC else ("black", 5)  # both show where they tie
        return {"color": colour, "marker": "o", "lw": 2.2, "ms": size, "zorder": 3}
    place = list(RIVALS).index(method)
    return {"color": f"C{1 + place % 9}", "marker": "sv^D<>pPshHd8"[place], "lw": 1, "ms": 5}
