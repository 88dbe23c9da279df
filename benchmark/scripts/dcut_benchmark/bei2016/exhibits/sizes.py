"""Results against the group size: Figures 3 and 7, and the same for SEQC."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dcut_benchmark.bei2016.comparison import per_run
from dcut_benchmark.bei2016.exhibits.methods import HOLLOW, add_legend, draw_curves
from dcut_benchmark.bei2016.exhibits.results import COMPARED, Results, data_name, runs_note
from dcut_benchmark.bei2016.settings import DC, SINGLES

PERCENTS = (-100, -50, -20, -15, -10, -5, 0, 5)


def single_attributes(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """The true calls of each single attribute, relative to those of all three."""
    table = results.grid((*SINGLES, DC))
    table = table[table["size"] >= min(4, table["size"].max())]
    gaps = []
    for setting, method in zip(table["setting"], table["method"], strict=True):
        runs = per_run(results.calls, setting, 0.05)
        gap = 100 * (runs[method] - runs[DC]) / runs[DC].mean()
        gaps.append((gap.mean(), gap.sem()))
    table = table.join(pd.DataFrame(gaps, table.index, ["percent", "percent_se"]))
    for axes, rows in _panels(figure, table, "changes"):
        for method, colour in zip(SINGLES, ("#D55E00", "#009E73", "#CC79A7"), strict=True):
            own = rows[rows["method"] == method]
            half = own["percent_se"]
            axes.errorbar(own["size"], own["percent"], half, fmt="o-", color=colour, label=method)
        axes.axhline(0, color="#0072B2", label=DC)
        axes.set_yscale("symlog", linthresh=20, linscale=2)
        axes.set_yticks(PERCENTS, map(str, PERCENTS))
        axes.set(ylabel=f"true calls against {DC} (%)", ylim=(-115, 10))
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
    return table, (
        f"{results.source('simulation', design=False)} {runs_note(table, (*SINGLES, DC))} "
        "Target FDR 0.05. Whiskers are standard errors of the paired difference. "
        "The axis is logarithmic below −20."
    )


def simulated(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """Every method's true calls in each simulated setting."""
    table = results.grid(COMPARED)
    return table, f"{results.source('simulation', design=False)} {_calls(figure, table, 'changes')}"


def seqc(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """Every method's true calls in each SEQC setting."""
    table = results.summary.query("changes == '' and target == 0.05")
    table = table[table["method"].isin(COMPARED)]
    names = " and ".join(map(data_name, table["data"].unique()))
    return table, f"Data: {names}. {_calls(figure, table, 'data')}"


def _calls(figure: Figure, table: pd.DataFrame, by: str) -> str:
    for axes, rows in _panels(figure, table, by):
        draw_curves(axes, rows, "size", "true_calls")
        axes.set(ylabel="true calls", ylim=(-10, 10 + 1.05 * table["true_calls"].max()))
    add_legend(figure)
    return f"Target FDR 0.05. {runs_note(table)} {HOLLOW}"


def _panels(figure: Figure, table: pd.DataFrame, by: str) -> Iterator[tuple[Axes, pd.DataFrame]]:
    names = sorted(table[by].unique(), key=lambda name: (name.endswith(" 0 down"), name))
    columns = min(2, len(names))
    lines = -(-len(names) // columns)
    figure.set_size_inches(3 + 4 * columns, 0.8 + 3.5 * lines)
    for place, name in enumerate(names):
        axes, rows = figure.add_subplot(lines, columns, place + 1), table[table[by] == name]
        sizes = sorted(rows["size"].unique())
        axes.set_xticks(sizes, map(str, sizes))
        axes.set_xlabel("samples per group")
        axes.set_title(f"({chr(ord('a') + place)}) {name}", loc="left")
        yield axes, rows
