"""A summary in words, without Matplotlib."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import PurePath
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from dcut.options import FILE_OPTIONS, paths_in, with_paths
from dcut.preparation.survey import suspect_notes
from dcut.saving.outputs import SIGNATURE

CODE = re.compile(r"(?<!\w)`([\w :.=-]+)`(?!\w)")
DIFFERENCES = {
    "log2FoldChange": "difference",
    "log2FoldChangeShrunk": "differenceShrunk",
    "lfcSE": "differenceSE",
}
"""What these columns are called for a reader, where they hold no log ratios."""


@cache
def templates() -> Environment:
    """All that they are given is escaped."""
    environment = Environment(
        loader=PackageLoader("dcut.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(cell=cell, number="{:,}".format, code=with_code, words=_breakable)
    environment.globals.update(
        headline=headline, arms=arms, question=question, signature=Markup(SIGNATURE)
    )
    return environment


def arms(summary: dict[str, Any]) -> list[str]:
    """The levels of an interaction, its reference first; none without one."""
    terms = [term for term in summary["model"]["terms"] if term["kind"] == "interaction"]
    levels = {level for term in terms for level in term["values"].values()}
    return sorted(levels, key=lambda level: level != summary["interaction_reference"])


def headline(summary: dict[str, Any]) -> str:
    """The answer in one sentence."""
    counts, threshold = summary["counts"], summary["lfc_threshold"]
    up, down, tested = (f"{counts[key]:,}" for key in ("up", "down", "tested"))
    treatment, reference = summary["treatment"], summary["reference"]
    called = counts["up"] + counts["down"]
    if summary["test"] == "any":
        text = f"{counts['changed']:,} of {tested} tested features "
        text += (
            f"follow {summary['condition']} differently between {' and '.join(arms(summary))}"
            if summary["interaction"]
            else f"differ among the levels of {summary['condition']}"
        )
    elif levels := arms(summary):
        text = f"The effect of {treatment} against {reference} is "
        text += (
            f"higher in {levels[1]} than in {levels[0]} for {up} of {tested} tested features, and "
            f"lower for {down}"
            if called
            else f"called different between {levels[1]} and {levels[0]} for none of the {tested} "
            "tested features"
        )
    elif summary["test"] == "slope":
        text = f"{up} of {tested} tested features rise and {down} fall with {summary['condition']}"
    elif called:
        text = (
            f"{up} of {tested} tested features are higher and {down} lower in {treatment} than in "
            f"{reference}"
        )
    else:
        text = (
            f"None of the {tested} tested features is called different between {treatment} and "
            f"{reference}"
        )
    beyond = f", by more than the threshold of {threshold:g}" if threshold else ""
    return f"{text}{beyond}, at a target FDR of {summary['fdr']:g}."


def question(summary: dict[str, Any]) -> str:
    """A title for a test that is not of two sides; else empty."""
    if summary["test"] == "slope":
        return f"Slope of {summary['condition']}"
    if summary["test"] == "any" and summary["interaction"]:
        return f"Profiles over {summary['condition']}, by {summary['interaction']}"
    return f"Any change in {summary['condition']}" if summary["test"] == "any" else ""


def other_notes(summary: dict[str, Any]) -> list[str]:
    """The notes but for those on suspect samples, which a page shows in a box of their own."""
    shown = suspect_notes(summary["diagnostics"]["suspect_samples"])
    return [note for note in summary["notes"] if note not in shown]


def without_paths(summary: dict[str, Any], paths: Iterable[str] = ()) -> dict[str, Any]:
    """The summary for a page that is passed on: its files go by their names, not their places."""
    inputs = summary.get("inputs", {})
    files = {key: summary[key] for key in FILE_OPTIONS if summary.get(key)}
    names = short_names([*inputs, *paths_in(*files.values()), *paths])
    known = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)")
    return {
        **summary,
        **{key: with_paths(path, names.__getitem__) for key, path in files.items()},
        "inputs": {names[path]: digest for path, digest in inputs.items()},
        "notes": [known.sub(lambda found: names[found[0]], note) for note in summary["notes"]],
    }


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """Each file's name, with as many of its folders as tell it from the others."""
    left, names, depth = {path: PurePath(path).parts for path in paths}, {}, 0
    while left:
        depth += 1
        ends = Counter(parts[-depth:] for parts in left.values())
        for path, parts in list(left.items()):
            if ends[parts[-depth:]] == 1 or depth >= len(parts):
                names[path] = str(PurePath(*left.pop(path)[-depth:]))
    return names


def with_code(note: str) -> Markup:
    """A note's `option` as code."""
    return Markup(CODE.sub(r"<code>\1</code>", str(escape(note))))


def cell(value: Any) -> str:
    """A number has three significant digits, but all those before the point."""
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    return "" if value != value else f"{value:.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"


def _breakable(title: str) -> Markup:
    """A column's title, which may break between its words."""
    return Markup("<wbr>").join(re.split(r"(?<=[a-z\d])(?=[A-Z])|(?<=_)", title))
