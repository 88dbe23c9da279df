"""What the figures and tables read, and the words in which they name their data and runs."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from dcut_benchmark.bei2016.comparison import summary
from dcut_benchmark.bei2016.models import Models
from dcut_benchmark.bei2016.settings import DC, Setting
from dcut_benchmark.rivals import RIVALS

COMPARED = (DC, "calibrated", *RIVALS)
DATA = {
    "montgomery": "montgomery (raw counts; a shallower table than the paper's)",
    "montgomery_normalised": "montgomery (normalised counts; a shallower table than the paper's)",
    "dc_example": "dc_example (the authors' own 8 v 8 SEQC set)",
    "seqc_coh": "SEQC site COH (in place of AGR)",
    "seqc_agr": "SEQC site AGR",
    "yeast48": "yeast48 (in place of GSE49114)",
    "meth_gse38873": "GSE38873 (in place of GSE34099)",
}


class Results:
    """`files` names the inputs of `settings.EXHIBITS`, and `plan` holds the settings of bei2016."""

    def __init__(self, files: Mapping[str, Any], plan: Mapping[str, Any]) -> None:
        self.files, self.plan = files, plan

    def table(self, name: str) -> pd.DataFrame:
        paths = self.files[name]
        return pd.concat(
            pd.read_table(path, dtype={"problem": str})
            for path in ([paths] if isinstance(paths, str) else paths)
        )

    @cached_property
    def calls(self) -> pd.DataFrame:
        return self.table("calls")

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summary(self.calls)

    @cached_property
    def models(self) -> Models:
        return Models.load(self.files["models"])

    @cached_property
    def site_models(self) -> Models:
        """The models of the changed TaqMan genes in the first library of sample B."""
        from dcut_benchmark.bei2016.fitting import fit_models
        from dcut_benchmark.bei2016.seqc import Pool

        pool = Pool.load(self.files["site"])
        lanes = pool.library == pool.library[pool.donor].min()
        counts = pool.counts[pool.positive & ~pool.spike_in][:, lanes]
        return fit_models(counts[counts.max(axis=1) > counts.min(axis=1)])

    def setting(self, key: str) -> Setting:
        """The main setting of `simulation` or of `seqc`."""
        return Setting.parse(self.plan[key])

    def rows(self, key: str, methods: tuple[str, ...] = COMPARED) -> pd.DataFrame:
        """The summary of a main setting."""
        table = self.summary
        return table[table["setting"].eq(self.setting(key).name) & table["method"].isin(methods)]

    def grid(self, methods: tuple[str, ...]) -> pd.DataFrame:
        """The summary, at a target of 0.05, of all settings on the main simulation's models."""
        table = self.summary[self.summary["data"] == self.setting("simulation").data]
        return table[(table["target"] == 0.05) & table["method"].isin(methods)].sort_values("size")

    def source(self, key: str, *, design: bool = True) -> str:
        """The data of a main setting, as a sentence."""
        setting = self.setting(key)
        origin = f"{self.plan['genes']:,} genes simulated from " if setting.changes else ""
        return f"Data: {origin}{data_name(setting.data)}{f'; {setting}' if design else ''}."


Exhibit = Callable[[Figure, Results], tuple[pd.DataFrame, str]]
"""Draws itself, and returns its numbers and a note on its data and runs."""


def data_name(name: str) -> str:
    return DATA.get(name, name)


def label(method: str) -> str:
    """A method's name in the paper; a star marks a reimplementation."""
    if method not in RIVALS:
        return method
    return RIVALS[method].label + "*" * RIVALS[method].reimplemented


def runs_note(rows: pd.DataFrame, methods: tuple[str, ...] = COMPARED) -> str:
    """How many runs each of `methods` has in these rows of the summary, and why any has fewer."""
    counts: dict[str, list[str]] = {}
    remarks = []
    for method in methods:
        own = rows[rows["method"] == method]
        runs = own.loc[own["runs"] > 0, "runs"]
        if len(runs):
            span = " to ".join(map(str, sorted({runs.min(), runs.max()})))
            counts.setdefault(span, []).append(label(method))
        if own.empty:
            counts.setdefault("none", []).append(label(method))
        elif own["failed"].any():
            share = f"{own['failed'].sum() / (own['failed'] + own['runs']).sum():.0%} of its runs"
            reason = own["problem"].dropna().iloc[0].partition(": ")[2][:160].rstrip(".")
            unrun = f"{label(method)} is not run"
            lead = "" if reason.startswith(unrun) else f"{label(method)} has no result in {share}: "
            remarks.append(f"{lead}{reason}.")
    listed = "; ".join(f"{span} ({', '.join(names)})" for span, names in counts.items())
    return " ".join([f"Runs: {listed}.", *remarks, *["* Reimplemented."] * ("*" in listed)])
