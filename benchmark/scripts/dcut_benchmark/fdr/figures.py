"""The plots of docs/benchmark.md."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dcut_benchmark.fdr.own_methods import BASELINE

TARGET = 0.05
COLOURS = ("#0072B2", "#D55E00", "#999999", "#009E73", "#CC79A7", "#E69F00")
SIGNALS = {
    "real": "real",
    **{f"transplanted{share}": f"{share}%" for share in (50, 20, 5, 1)},
    "none": "none",
}
SIZES = {"3v3": "3 v 3", "5v5": "5 v 5", "8v8": "8 v 8", "pairs": "3, 5 and 8 pairs"}
METHODS = {"calibrated": "dcut", BASELINE: "voom", "voom_storey": "voom with Storey's q-values"}
PEERS = {"calibrated": "dcut", "voom": "voom", "edger": "edgeR", "voom_sva": "voom with sva"}
PEERS |= {"deseq2": "DESeq2", "bei2016": "bei2016"}


def gain_figure(pooled: pd.DataFrame) -> Figure:
    """The default method's true calls over voom's, by signal and size."""
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    rows = pooled[(pooled["method"] == "calibrated") & (pooled["target"] == TARGET)]
    axes = _bars(figure.add_subplot(), rows[rows["signal"] != "none"], "design", SIZES, "gain")
    axes.axhline(1, color="black", linewidth=1)
    axes.set(xlabel="Features changed", ylabel="True calls, relative to voom's")
    figure.legend(loc="outside upper center", ncols=len(SIZES), frameon=False)
    return figure


def fdr_figure(pooled: pd.DataFrame) -> Figure:
    """The true FDR with its standard error, in groups and in pairs, at each target."""
    figure = Figure(figsize=(10, 5.4), layout="constrained")
    targets = sorted(pooled["target"].unique())
    grid = figure.subplots(2, len(targets), sharex=True, sharey="col", squeeze=False)
    for row, design in zip(grid, ("groups", "pairs"), strict=True):
        for axes, target in zip(row, targets, strict=True):
            rows = pooled[(pooled["design"] == design) & (pooled["target"] == target)]
            _bars(axes, rows, "method", METHODS, "fdr").axhline(target, color="black", linewidth=1)
            axes.set_title(f"{design.capitalize()}, target {target:g}", fontsize="medium")
    figure.supxlabel("Features changed", fontsize="medium")
    figure.supylabel("True FDR", fontsize="medium")
    handles = grid[0, 0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside upper center", ncols=len(METHODS), frameon=False)
    return figure


def peers_figure(thinning: pd.DataFrame) -> Figure:
    """For each tool, a dot per setting with changes: its true FDR and its calls over voom's."""
    rows = thinning[(thinning["target"] == TARGET) & ~thinning["setting"].str.contains("none|of")]
    voom = rows[rows["method"] == "voom"].set_index("setting")["ratio"]
    rows = rows.assign(relative=rows["setting"].map(voom) / rows["ratio"])
    figure = Figure(figsize=(8, 5), layout="constrained")
    grid = figure.subplots(2, 3, sharex=True, sharey=True)
    for axes, (method, name) in zip(grid.flat, PEERS.items(), strict=True):
        own = rows[rows["method"] == method]
        axes.scatter(own["fdr"], own["relative"], 16, COLOURS[method != "calibrated"])
        axes.axvline(TARGET, color="black", linewidth=1)
        axes.axhline(1, color="0.7", linewidth=1, zorder=0)
        axes.set(xscale="log", yscale="log", xlim=(0.007, 0.7), ylim=(0.5, 20))
        axes.set_xticks(ticks := [0.01, TARGET, 0.2, 0.5], map(str, ticks))
        axes.set_yticks(steps := [0.5, 1, 2, 5, 10], map(str, steps))
        axes.set_title(name, fontsize="medium")
    figure.supxlabel(f"True FDR at a target of {TARGET}", fontsize="medium")
    figure.supylabel("True calls, relative to voom's", fontsize="medium")
    return figure


def _bars(axes: Axes, rows: pd.DataFrame, by: str, names: dict[str, str], value: str) -> Axes:
    signals = [signal for signal in SIGNALS if signal in set(rows["signal"])]
    width, places = 0.8 / len(names), np.arange(len(signals))
    for number, (key, name) in enumerate(names.items()):
        own = rows[rows[by] == key].set_index("signal").reindex(signals)
        at, errors = places + (number + 0.5) * width - 0.4, own.get(f"{value}_se")
        axes.bar(at, own[value], width, yerr=errors, color=COLOURS[number], label=name)
    axes.set_xticks(places, [SIGNALS[signal] for signal in signals])
    axes.spines[["top", "right"]].set_visible(False)
    return axes
