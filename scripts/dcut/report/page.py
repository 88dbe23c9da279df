"""report.html: one file that needs no network, and the PDFs of its plots."""

import base64
import hashlib
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from dcut.attribute_registry import R_ATTRIBUTES
from dcut.diagnostics.findings import Findings
from dcut.preparation.filters import MIN_COUNT
from dcut.report.citations import Bibliography
from dcut.report.listing import ANNOTATION_COLUMNS, cells, list_features, packed
from dcut.report.plots import draw_plots
from dcut.report.plots.canvas import Plot, styled

LARGEST_PAGE = 9_900_000
PROSE = 60_000  # bytes for the templates; the samples' ids are counted apart
PAGE_ROWS = 20


def headline(summary: dict[str, Any]) -> str:
    """The answer in one sentence."""
    counts = summary["counts"]
    return (
        f"{counts['up']:,} of {counts['tested']:,} tested features are higher and "
        f"{counts['down']:,} lower in {summary['treatment']} than in {summary['reference']}, "
        f"at a target FDR of {summary['fdr']:g}."
    )


def write_report(findings: Findings, page: Path, pdfs: Mapping[str, Path]) -> None:
    """Write the page, and the named plots as PDFs. All that came from the user is escaped."""
    with styled():
        plots = draw_plots(findings)
        for name, path in pdfs.items():
            plots[name].save_pdf(path)
        images = {name: base64.b64encode(plot.svg()).decode() for name, plot in plots.items()}
    hovers = packed({name: hover for name, plot in plots.items() if (hover := _hover(plot))})
    places = {
        name: plot.places(plot.points)
        for name, plot in plots.items()
        if plot.points is not None and plot.texts is None
    }
    taken = PROSE + 3 * len(ascii(findings.summary)) + len(hovers) + sum(map(len, images.values()))
    listing = list_features(findings, places, LARGEST_PAGE - taken)

    environment = Environment(
        loader=PackageLoader("dcut.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(cell=_cell, number="{:,}".format)
    script = (files("dcut.report") / "templates/report.js").read_text("utf-8")
    text = environment.get_template("report.html").render(
        summary=findings.summary,
        findings=findings,
        found=findings.diagnostics,
        headline=headline(findings.summary),
        images=images,
        sizes={name: 100 * plot.figure.get_size_inches() for name, plot in plots.items()},
        hovers=hovers,
        listing=listing,
        page_rows=PAGE_ROWS,
        annotation_columns=ANNOTATION_COLUMNS,
        learned=list(_flattened(findings.summary["discovery"])),
        r_attributes=R_ATTRIBUTES,
        min_count=MIN_COUNT,
        bibliography=Bibliography(),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    page.write_text(text, "utf-8", newline="\n")


def _hover(plot: Plot) -> dict[str, Any] | None:
    """What the script needs for a plot whose items are not the features."""
    if plot.grid:
        corners = np.array([plot.axes.get_xlim(), plot.axes.get_ylim()[::-1]])
        return {**plot.grid, "corners": plot.places(corners).tolist()}
    if plot.points is not None and plot.texts:
        return {"places": plot.places(plot.points).tolist(), "texts": plot.texts}
    return None


def _flattened(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """A method's nested details as (name, value), but for the weights and any search."""
    if not isinstance(value, dict):
        yield " · ".join(path).replace("_", " "), value
        return
    for key, item in value.items():
        if key not in ("weights", "search"):
            yield from _flattened(item, (*path, key))


def _cell(value: Any) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return cells(np.array([value]))[0] if isinstance(value, float) else str(value)
