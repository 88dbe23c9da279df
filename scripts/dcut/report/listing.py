"""The features that the page carries for its table, its hovers and their values, as many as fit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from dcut.diagnostics.findings import Findings
from dcut.report.packing import packed, packed_numbers
from dcut.report.plots.samples import group_colours
from dcut.report.wording import DIFFERENCES, cell
from dcut.runtime.arrays import Bools, Floats, Ints

UNCALLED_ROWS = 80_000  # at most; every gene of an annotation fits
ANNOTATION_COLUMNS = 4
LONGEST_TEXT = 100
CELL = 12  # thousandths of a figure; each occupied square of this size gets a feature to name
BRIEF_HOVERS = 20_000
TRIAL_ROWS, TRIAL_VALUES = 2000, 50_000  # of which the size of the whole is estimated
EXACT, ROUNDED, VALUE = 8, 4, 3  # bytes of a number
VALUES_SHARE = (0.05, 0.5)  # of the room: the least and the most that rows leave for values

Packed = TypeVar("Packed")


@dataclass(frozen=True)
class Rows:
    """Some features, the strongest first.

    Attributes
    ----------
    content
        The `columns`, those of text with their cells; the `filters` that the table offers; each
        row's `flags` (bit i for filter i); and per plot the `places` of the first rows.
    numbers
        The other columns × rows.
    texts
        Both, packed.
    """

    content: dict[str, Any]
    numbers: Floats
    texts: tuple[str, str]

    def __len__(self) -> int:
        return len(self.content["flags"])

    def top(self, count: int) -> list[tuple[str, ...]]:
        """The cells of the first rows."""
        numbers = (list(map(cell, column[:count].tolist())) for column in self.numbers)
        columns = self.content["columns"]
        texts = [c["cells"][:count] if "cells" in c else next(numbers) for c in columns]
        return list(zip(*texts, strict=True))


@dataclass(frozen=True)
class Listing:
    """What the page holds.

    Attributes
    ----------
    brief
        Whether most columns and all features without a call were left out, to make room for calls.
    exact
        Whether the rows have their numbers in full, and not to six digits.
    valued, values
        How many rows have their values; and, packed, which ones with their samples, and the values.
    """

    rows: Rows
    brief: bool
    exact: bool
    valued: int
    values: tuple[str, str]


def list_features(findings: Findings, places: dict[str, Floats], room: float) -> Listing:
    """Fill `room` bytes with rows and values. `places` says where the ranked features are drawn."""
    found, called = findings.diagnostics, findings.called
    wanted = _by_priority(findings, places)
    held = wanted[wanted < len(found.values)]

    def values(ranks: Ints) -> str:
        return packed_numbers(found.values[np.sort(ranks)], VALUE)

    def rows(ranks: Ints, width: int = ROUNDED, *, brief: bool = False) -> Rows:
        return _rows(findings, np.sort(ranks), places, width, brief=brief)

    trial = held[:: 1 + len(held) * len(found.roster.names) // TRIAL_VALUES]
    value_size = len(values(trial)) / len(trial)
    strongest = rows(wanted[: max(called, TRIAL_ROWS)][:: 1 + called // TRIAL_ROWS])
    row_size = sum(map(len, strongest.texts)) / len(strongest)

    least, most = (share * room for share in VALUES_SHARE)
    spare = room - min(least + called * value_size, most)
    brief = called * row_size > spare
    exact = not brief and 2 * row_size * len(wanted) + value_size * len(held) < room
    listed, chosen = _fitted(
        wanted[:called] if brief else wanted,
        lambda ranks: rows(ranks, EXACT if exact else ROUNDED, brief=brief),
        lambda made: sum(map(len, made.texts)),
        room - least if brief else spare,
    )
    room -= sum(map(len, chosen.texts))
    valued, texts = _fitted(
        listed[listed < len(found.values)][: int(1.2 * room / value_size)],
        lambda ranks: (_samples(findings, np.isin(np.sort(listed), ranks)), values(ranks)),
        lambda made: sum(map(len, made)),
        room,
    )
    return Listing(chosen, brief, exact, len(valued), texts)


def _by_priority(findings: Findings, places: dict[str, Floats]) -> Ints:
    """Places in `findings.order`: the calls, features that cover the plots, other tools' calls, and
    the rest. Within each of these the strongest come first."""
    found = findings.diagnostics
    tiers = np.full(len(findings.table), 3, np.int8)
    for padj in found.plain.values():
        tiers[: len(padj)][padj <= findings.summary["fdr"]] = 2
    for x, y in places.values():
        squares = np.nan_to_num(x // CELL * 1000 + y // CELL, nan=-1)
        tiers[np.unique(squares, return_index=True)[1]] = 1
    tiers[: max(findings.called, len(found.heat_ranks))] = 0
    return np.argsort(tiers, kind="stable")[: findings.called + UNCALLED_ROWS]


def _fitted(
    ranks: Ints, make: Callable[[Ints], Packed], size: Callable[[Packed], int], room: float
) -> tuple[Ints, Packed]:
    """As many of the first `ranks` as fit, and what was made of them."""
    while size(made := make(ranks)) > room and len(ranks):
        ranks = ranks[: int(0.97 * len(ranks) * max(room, 0) / size(made))]
    return ranks, made


def _samples(findings: Findings, valued: Bools) -> str:
    roster = findings.diagnostics.roster
    return packed(
        {
            "names": roster.names,
            "levels": roster.levels,
            "colours": group_colours(np.arange(len(roster.levels))),
            "groups": roster.groups.tolist(),
            "blocks": roster.blocks,
            "pairs": roster.pairs(),
            "suspect": roster.suspected().tolist(),
            "logarithmic": findings.diagnostics.log_ratio,
            "width": VALUE,
            "valued": valued.astype(int).tolist(),
        }
    )


def _rows(
    findings: Findings, ranks: Ints, places: dict[str, Floats], width: int, *, brief: bool
) -> Rows:
    """A column is `main` on any screen, `minor` on a wide one, and `extra` on request."""
    found, table = findings.diagnostics, findings.table.iloc[findings.order[ranks]]
    tested = ranks[ranks < len(found.ranked)]
    untested = np.full(len(ranks) - len(tested), np.nan)
    tools = {tool: np.append(padj[tested], untested) for tool, padj in found.plain.items()}

    columns = [_column("feature", "text", "main", cells=table.index.tolist())]
    for name in findings.annotation[: findings.named if brief else ANNOTATION_COLUMNS]:
        main = findings.named and len(columns) == 1
        texts = list(map(_cut, table[name].tolist()))
        columns.append(_column(name, "text", "main" if main else "minor", cells=texts))
    for name in (n for n in ("call", "pattern", "view")[: 1 if brief else None] if n in table):
        columns.append(_column(name, name, "minor", cells=table[name].tolist()))

    roles = {"log2FoldChange": "main", "padj": "main"}
    own = {f"padj_{tool.lower()}": padj for tool, padj in tools.items()}
    if not brief:
        roles |= dict.fromkeys(["log2FoldChangeShrunk", "baseMean", "score", *own], "minor")
        roles |= dict.fromkeys(
            ["lfcSE", "pvalue", "padj_plain", "padj_adjusted", *findings.summary["attributes"]],
            "extra",
        )
    if findings.joint and not brief:
        roles |= dict.fromkeys(findings.diagnostics.by_level, "extra")
    titles = {} if found.log_ratio else DIFFERENCES
    numbers = []
    for name, role in roles.items():
        values = own.get(name, table[name].to_numpy(float) if name in table else untested)
        if role == "main" or not np.isnan(values).all():
            columns.append(_column(titles.get(name, name), "number", role))
            numbers.append(values)

    filters = _filters(findings, table, tools)
    hovered = tested[: BRIEF_HOVERS if brief else None]
    content = {
        "columns": columns,
        "width": width,
        "named": findings.named,
        "filters": list(filters),
        "flags": (2 ** np.arange(len(filters)) @ np.array(list(filters.values()))).tolist(),
        "places": {
            name: np.nan_to_num(place[:, hovered], nan=-1000).astype(int).tolist()
            for name, place in places.items()
        },
    }
    matrix = np.array(numbers)
    return Rows(content, matrix, (packed(content), packed_numbers(matrix, width)))


def _filters(findings: Findings, table: Any, tools: dict[str, Floats]) -> dict[str, Bools]:
    up, down = ((table["call"] == call).to_numpy(bool) for call in ("up", "down"))
    called = ~table["call"].isin(["none", "filtered"]).to_numpy(bool)
    filters = {"called": called, "up": up, "down": down}
    if findings.joint:
        names = sorted(set(findings.table["pattern"]) - {"none"})
        filters = {"called": called} | {
            name: (table["pattern"] == name).to_numpy() for name in names
        }
    if findings.opposed:
        effects = table["log2FoldChange"].to_numpy(float)
        filters["against the difference"] = up & (effects < 0) | down & (effects > 0)
    if len(findings.diagnostics.candidates) > 1:
        for name in findings.diagnostics.candidates:
            filters[f"{name} candidate"] = (
                table[f"padj_{name}"].to_numpy() <= findings.summary["fdr"]
            )
    found = {tool: padj <= findings.summary["fdr"] for tool, padj in tools.items()}
    for tool, its in found.items():
        filters[f"missed by {tool}"] = called & ~its
        filters[f"{tool} only"] = ~called & its
    if len(found) > 1:
        filters["missed by both"] = called & ~np.any(list(found.values()), axis=0)
    return filters


def _column(name: str, kind: str, role: str, **cells: list[str]) -> dict[str, Any]:
    return {"name": name, "kind": kind, "role": role, **cells}


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"
