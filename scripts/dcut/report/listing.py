"""The features that the page carries for its table and its hovers, as many as fit."""

import base64
import gzip
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from dcut.arrays import Floats, Ints
from dcut.diagnostics.findings import Findings

UNCALLED_ROWS = 80_000  # at most; every gene of an annotation fits
ANNOTATION_COLUMNS = 4
LONGEST_TEXT = 100
CELL = 12  # thousandths of a figure; each occupied square of this size gets a feature to name
BRIEF_HOVERS = 20_000
TRIAL_ROWS = 4000


@dataclass(frozen=True)
class Listing:
    """The chosen features as `packed` gives them, and what was left out.

    Attributes
    ----------
    content
        `columns` of text cells, the `filters` that the table offers, each row's `flags` (bit i for
        filter i), and per plot the `places` of the first rows.
    brief
        Whether most columns and all features without a call were left out, to make room for calls.
    """

    content: dict[str, Any]
    text: str
    brief: bool

    @property
    def rows(self) -> int:
        """The number of features."""
        return len(self.content["flags"])


def list_features(findings: Findings, places: dict[str, Floats], room: int) -> Listing:
    """Fill `room` bytes: the calls, features that cover the plots, other tools' calls, the rest.

    Within each of these the strongest come first. `places` holds, for each plot, where the ranked
    features lie.
    """
    called, tested = findings.called, len(findings.diagnostics.ranked)
    tiers = np.full(len(findings.table), 3)
    for padj in findings.diagnostics.plain.values():
        tiers[:tested][padj <= findings.summary["fdr"]] = 2
    for x, y in places.values():
        squares = np.nan_to_num(x // CELL * 1000 + y // CELL, nan=-1)
        tiers[np.unique(squares, return_index=True)[1]] = 1
    tiers[:called] = 0
    wanted = np.argsort(tiers, kind="stable")[: called + UNCALLED_ROWS]

    untested = np.ones(len(findings.table), bool)
    untested[findings.diagnostics.ranked] = False
    order = np.concatenate([findings.diagnostics.ranked, np.flatnonzero(untested)])

    def listing(ranks: Ints, *, brief: bool) -> Listing:
        ranks = np.sort(ranks)
        content = _content(findings, order[ranks], ranks[ranks < tested], places, brief=brief)
        return Listing(content, packed(content), brief)

    brief = False
    if called > TRIAL_ROWS:
        trial = listing(wanted[:: 1 + len(wanted) // TRIAL_ROWS], brief=False)
        brief = len(trial.text) / trial.rows * called > room
    wanted = wanted[:called] if brief else wanted
    while len((chosen := listing(wanted, brief=brief)).text) > room and len(wanted):
        wanted = wanted[: int(0.97 * len(wanted) * room / len(chosen.text))]
    return chosen


def packed(content: object) -> str:
    """JSON, gzip, Base64: small, and free of anything that HTML could take for markup."""
    text = json.dumps(content, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()


def cells(values: Floats) -> list[str]:
    """Three significant digits, but all those before the point; empty for NaN."""
    return [
        "" if value != value else f"{value:.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"
        for value in values.tolist()
    ]


def _content(
    findings: Findings, rows: Ints, ranks: Ints, places: dict[str, Floats], *, brief: bool
) -> dict[str, Any]:
    """`ranks` are those of the tested features, which come first among `rows`."""
    table = findings.table.iloc[rows]
    plain = {}
    for tool, padj in findings.diagnostics.plain.items():
        plain[tool] = np.append(padj[ranks], np.full(len(rows) - len(ranks), np.nan))

    annotation = findings.annotation[: findings.named if brief else ANNOTATION_COLUMNS]
    columns = [_column("feature", table.index.tolist(), "text")]
    columns += [_column(name, list(map(_cut, table[name])), "text") for name in annotation]
    columns.append(_column("call", table["call"].tolist(), "call"))
    if "view" in table and not brief:
        columns.append(_column("view", table["view"].tolist(), "text"))
    shown = ["log2FoldChange", "padj", "pvalue", "baseMean", "score"]
    numbers = {name: table[name].to_numpy(float) for name in shown[: 2 if brief else None]}
    if not brief:
        numbers |= {f"plain {tool} padj": padj for tool, padj in plain.items()}
        numbers |= {name: table[name].to_numpy(float) for name in findings.summary["attributes"]}
    columns += [
        _column(name, cells(values), "number")
        for name, values in numbers.items()
        if not np.isnan(values).all()
    ]

    up, down = (table["call"].to_numpy() == call for call in ("up", "down"))
    filters = {"called": up | down, "up": up, "down": down}
    if findings.opposed:
        effects = table["log2FoldChange"].to_numpy(float)
        filters["against the difference"] = up & (effects < 0) | down & (effects > 0)
    if len(findings.diagnostics.views) > 1:
        for view in findings.diagnostics.views:
            filters[f"{view} view"] = table["view"].isin([view, "both"]).to_numpy()
    found = {tool: padj <= findings.summary["fdr"] for tool, padj in plain.items()}
    for tool, its in found.items():
        filters[f"missed by {tool}"] = (up | down) & ~its
        filters[f"{tool} only"] = ~(up | down) & its
    if len(found) > 1:
        filters["missed by both"] = (up | down) & ~np.any(list(found.values()), axis=0)
    hovered = ranks[: BRIEF_HOVERS if brief else None]
    return {
        "columns": columns,
        "named": findings.named,
        "filters": list(filters),
        "flags": (2 ** np.arange(len(filters)) @ np.array(list(filters.values()))).tolist(),
        "places": {
            name: np.nan_to_num(place[:, hovered], nan=-1000).astype(int).tolist()
            for name, place in places.items()
        },
    }


def _column(name: str, values: list[str], kind: str) -> dict[str, Any]:
    return {"name": name, "kind": kind, "cells": values}


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"
