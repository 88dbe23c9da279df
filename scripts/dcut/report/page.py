"""report.html: one file that needs no network, and the PDFs of its plots."""

import base64
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dcut.diagnostics.findings import SMALL_PVALUE, Findings
from dcut.preparation.filters import MIN_COUNT
from dcut.registry.attributes import R_ATTRIBUTES
from dcut.report.citations import Bibliography
from dcut.report.gene_sets import set_section
from dcut.report.listing import ANNOTATION_COLUMNS, list_features
from dcut.report.packing import packed
from dcut.report.plots import contrast_plots, draw, further_plots
from dcut.report.plots.canvas import Plot, styled
from dcut.report.plots.printing import save_pdfs
from dcut.report.plots.values import PANELS_IN_A_REPORT
from dcut.report.wording import other_notes, templates, without_paths
from dcut.saving.outputs import COVARIATE_FIGURES

LARGEST_PAGE = 9_900_000
PROSE = 90_000  # bytes for the templates; the samples' ids are counted apart
PAGE_ROWS = 20
SCRIPTS = (
    *("unpack", "pointer", "search", "export", "controls"),
    *("methods", "values", "table", "sets"),
)


class Picture(NamedTuple):
    """A plot as a page holds it: SVG in Base64, its size in pixels, and what the pointer finds."""

    image: str
    width: int
    height: int
    hover: dict[str, Any] | None

    @classmethod
    def of(cls, plot: Plot) -> "Picture":
        """Call within `canvas.styled`."""
        width, height = map(int, 100 * plot.figure.get_size_inches())
        return cls(base64.b64encode(plot.svg()).decode(), width, height, _hover(plot))


def write_report(
    findings: Findings, page: Path, pdf: Callable[[str], Path] | None = None
) -> dict[str, Picture]:
    """Write the page, and each plot to the file that `pdf` gives for its name."""
    findings = replace(findings, summary=without_paths(findings.summary))
    further = further_plots(findings, PANELS_IN_A_REPORT) if findings.diagnostics.chosen else {}
    with styled():
        plots = draw(contrast_plots(findings) | further)
        pictures = {name: Picture.of(plot) for name, plot in plots.items()}
        places = {
            name: plot.places(plot.points)
            for name, plot in plots.items()
            if plot.points is not None and plot.texts is None
        }
        if pdf:
            save_pdfs({pdf(name): plot for name, plot in plots.items()})
    shared = page_parts(pictures, SCRIPTS)
    taken = PROSE + 3 * len(ascii(findings.summary)) + len(shared["hovers"])
    taken += sum(len(picture.image) for picture in pictures.values())
    if sets := set_section(findings):
        taken += len(sets.html.encode())
    template = templates().get_template("report.html")
    text = template.render(
        **shared,
        summary=findings.summary,
        findings=findings,
        found=findings.diagnostics,
        notes=other_notes(findings.summary),
        listing=list_features(findings, places, LARGEST_PAGE - taken),
        sets=sets,
        page_rows=PAGE_ROWS,
        panels=PANELS_IN_A_REPORT,
        annotation_columns=ANNOTATION_COLUMNS,
        covariate_figures=COVARIATE_FIGURES,
        small_pvalue=SMALL_PVALUE,
        learned=list(_flattened(findings.summary["discovery"])),
        r_attributes=R_ATTRIBUTES,
        min_count=MIN_COUNT,
        bibliography=Bibliography(),
    )
    page.write_text(text, "utf-8", newline="\n")
    return pictures


def page_parts(pictures: dict[str, Picture], scripts: tuple[str, ...]) -> dict[str, Any]:
    """What the template `page.html` needs. The scripts become one module."""
    folder = files("dcut.report") / "scripts"
    script = "\n".join((folder / f"{name}.js").read_text("utf-8") for name in scripts)
    return {
        "pictures": pictures,
        "hovers": packed({name: each.hover for name, each in pictures.items() if each.hover}),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }


def _hover(plot: Plot) -> dict[str, Any] | None:
    """What the script needs for a plot whose points are not the features."""
    if plot.grid:
        corners = np.array([plot.axes.get_xlim(), plot.axes.get_ylim()[::-1]])
        return {**plot.grid, "corners": plot.places(corners).tolist()}
    if plot.points is not None and plot.texts:
        return {"places": plot.places(plot.points).tolist(), "texts": plot.texts}
    return None


def _flattened(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """A method's nested details as (name, value), but for what the page has elsewhere."""
    if not isinstance(value, dict):
        yield " · ".join(path).replace("_", " "), value
        return
    for key, item in value.items():
        if key not in ("weights", "search", "reason"):
            yield from _flattened(item, (*path, key))
