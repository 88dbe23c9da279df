"""Tables 2 to 5, and the true FDR of every setting."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dcut_benchmark.bei2016.exhibits.results import Results, data_name, runs_note
from dcut_benchmark.bei2016.settings import (
    CONFIGURATIONS,
    DC,
    KINDS,
    MAIN_TARGETS,
    METHYLATION_ATTRIBUTES,
)

NAMES = tuple(CONFIGURATIONS)
LETTER_WIDTH, LINE_HEIGHT = 0.075, 0.16  # inches
WRAP = 60
CELLS = "Mean true calls ± standard error (true FDR)"


def configurations(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """Table 2."""
    table = results.rows("simulation", NAMES)
    table = table[table["target"].isin(MAIN_TARGETS)]
    draw_table(figure, _crossed(table, "target", "target {}"))
    return table, f"{results.source('simulation')} {runs_note(table, NAMES)} {CELLS}."


def by_size(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """Table 3."""
    table, changes = results.grid(NAMES), results.rows("simulation")["changes"].iloc[0]
    table = table[table["changes"] == changes]
    draw_table(figure, _crossed(table, "size", "{0} v {0}"))
    source = results.source("simulation", design=False)
    return table, f"{source} {changes}. {runs_note(table, NAMES)} {CELLS} at a target of 0.05."


def by_kind(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """Table 4."""
    calls = results.calls[results.calls["setting"] == results.plan["simulation"]]
    runs = calls[(calls["target"] == 0.05) & calls["method"].isin(NAMES)]
    table = runs.groupby("method", sort=False)[list(KINDS)].mean()
    draw_table(figure, table.map("{:.1f}".format).reset_index())
    counted = runs_note(results.rows("simulation", NAMES), NAMES)
    return table.assign(runs=runs["run"].nunique()).reset_index(), (
        f"{results.source('simulation')} {counted} Mean true "
        "calls at a target of 0.05, by the model that the gene was drawn from."
    )


def pairs(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """Table 5."""
    calls = results.table("pairs")
    table = calls.groupby(["target", "first", "second"], sort=False)["calls"]
    numbers = table.agg(["mean", "min", "max", "count"]).rename(columns={"count": "seeds"})
    text = numbers.apply(lambda row: "{:.1f} ({:.0f} to {:.0f})".format(*row), axis=1)
    order = pd.MultiIndex.from_product([MAIN_TARGETS, METHYLATION_ATTRIBUTES], names=["target", ""])
    cells = text.unstack().reindex(order, columns=METHYLATION_ATTRIBUTES)
    draw_table(figure, cells.fillna("").reset_index())
    return numbers.reset_index(), (
        f"Data: {data_name(results.plan['methylation'])}. Mean calls (range) over "
        f"{calls['seed'].nunique()} seeds of the permutations; the diagonal has single attributes."
    )


def true_fdr(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """The two methods of this project in every setting."""
    table = results.summary.sort_values(["data", "size", "changes"], kind="stable")
    table = table[table["method"].isin([DC, "calibrated"]) & table["target"].isin(MAIN_TARGETS)]
    text = [
        f"{fdr:.3f} ± {error:.3f} ({runs})" if runs else "no result"
        for fdr, error, runs in zip(table["fdr"], table["fdr_se"], table["runs"], strict=True)
    ]
    shown = table.assign(text=text, column=table["method"] + " at " + table["target"].astype(str))
    cells = shown.pivot(index="setting", columns="column", values="text").fillna("")
    draw_table(figure, cells.loc[table["setting"].unique()].reset_index())
    names = " and ".join(map(data_name, table["data"].unique()))
    return table, f"Data: {names}. Mean false discovery proportion ± standard error (runs)."


def draw_table(figure: Figure, cells: pd.DataFrame) -> None:
    """Size the figure to the text, and draw it with a line under the header and shaded rows."""
    texts = np.vstack([cells.columns, cells.to_numpy(object)])
    rows = [
        [textwrap.wrap(str(text).replace("± nan ", ""), WRAP) or [""] for text in row]
        for row in texts
    ]
    letters = np.max([[max(map(len, lines)) for lines in row] for row in rows], axis=0)
    lefts = np.r_[0, np.cumsum(letters + 3)] * LETTER_WIDTH
    tops = np.r_[0, np.cumsum([max(map(len, row)) + 0.6 for row in rows])] * LINE_HEIGHT
    figure.set_size_inches(max(6, lefts[-1] + 0.2), tops[-1] + 0.5)
    axes = figure.subplots()
    axes.set(xlim=(0, lefts[-1]), ylim=(tops[-1], 0))
    axes.axis("off")
    axes.axhline(tops[1], color="black", lw=1)
    for number, row in enumerate(rows):
        axes.axhspan(tops[number], tops[number + 1], color="0.94" if number % 2 else "white", lw=0)
        for left, lines in zip(lefts + LETTER_WIDTH, row, strict=False):
            middle = tops[number : number + 2].mean()
            axes.text(left, middle, "\n".join(lines), size=9, va="center", in_layout=False)


def _crossed(table: pd.DataFrame, column: str, heading: str) -> pd.DataFrame:
    numbers = table[["true_calls", "true_calls_se", "fdr"]].to_numpy()
    text = [
        "no result" if np.isnan(x[0]) else "{:.1f} ± {:.1f} ({:.3f})".format(*x) for x in numbers
    ]
    cells = table.assign(text=text).pivot(index="method", columns=column, values="text")
    return cells.reindex(NAMES).fillna("").rename(columns=heading.format).reset_index()
