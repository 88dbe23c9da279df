"""What `dcut.analyze` returns."""

import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from dcut.diagnostics.chosen import label_notes, match, with_chosen
from dcut.diagnostics.findings import Findings, names_column
from dcut.diagnostics.lists import ranking
from dcut.diagnostics.normalized import corrected, log_normalized
from dcut.errors import InputError
from dcut.preparation.gene_sets import GeneSets
from dcut.preparation.study import Study
from dcut.runtime.arrays import Ints
from dcut.saving.outputs import CONTRAST_FILES, WORK
from dcut.validation import parse_label, refuse_unknown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SHOWN_ROWS = 10
SHOWN_PANELS = 6
LABELLED_PLOTS = ("volcano", "volcano_p", "heatmap", "values")

logger = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Result:
    """`table` has one row per input feature, in input order; `summary` holds only JSON's types."""

    table: pd.DataFrame
    summary: dict[str, Any]
    _diagnose: Callable[[], Findings] = field(compare=False)
    _study: Study = field(compare=False)
    _inputs: tuple[str, ...] = ()
    _sets: tuple[pd.DataFrame, GeneSets] | None = None

    @cached_property
    def gene_sets(self) -> pd.DataFrame | None:
        """One row per set of the option `gene_sets`, the strongest first; None without it."""
        return None if self._sets is None else self._sets[0].copy()

    @cached_property
    def findings(self) -> Findings:
        """All that the report shows. It takes about as long as the analysis, on first use."""
        with threadpool_limits(1, "blas"):
            return replace(self._diagnose(), gene_sets=self._sets)

    @property
    def diagnostics(self) -> dict[str, Any]:
        """The calls of the usual tools, of each candidate and of each attribute alone, and the
        suspect samples: what `summary.json` has under this name."""
        return dict(self.findings.summary["diagnostics"])

    @cached_property
    def normalized(self) -> pd.DataFrame:
        """The tested features × the samples, for clustering: what `normalized.tsv` holds.

        Counts are log2(count / size factor + 5). Continuous values are as they were tested, or
        log2(value + 1) if they were tested on a linear scale and are compared by ratios.
        """
        return log_normalized(self._study)

    @cached_property
    def corrected(self) -> pd.DataFrame:
        """`normalized` with the blocks and covariates removed. It is for plots: a test on these
        values would overstate its evidence."""
        return corrected(self._study)

    def write(self, folder: str | os.PathLike[str]) -> Path:
        """Write what the workflow writes for a contrast, and give the path of `report.html`.

        The folder is made if need be. Earlier results in it are replaced, and other files stay. A
        file in the way that dcut did not write, or that was edited, is renamed with a warning.
        """
        from dcut.report.wording import without_paths
        from dcut.report.writing import writing_contrast

        folder = Path(folder).expanduser()
        place = folder.resolve()
        if place.name and (place.parent / WORK / place.name).is_dir():
            raise InputError(f"{folder} holds a workflow's results; choose another folder.")
        for name in CONTRAST_FILES:
            for path in map(Path, self._inputs):
                if path.exists() and (folder / name).exists() and path.samefile(folder / name):
                    raise InputError(
                        f"That would overwrite the input {path}; choose another folder."
                    )
        notes = without_paths(self.findings.summary, self._inputs)["notes"]
        findings = replace(self.findings, summary={**self.findings.summary, "notes": notes})
        with writing_contrast(findings, self._study, folder):
            return folder / "report.html"

    def plot(self, name: str, *, label: str | Iterable[str] | None = None) -> "Figure":
        """A plot of the report as a new Matplotlib figure, by the name of its PDF file.

        The names are volcano, volcano_p (against -log10 p), ma, heatmap, values (by group),
        libraries, filter, pca, correlation, boundary, scores and calls_by_fdr; with blocks
        pca_without_blocks; and with covariates pca_covariate_1, ….

        `label` gives the ids or symbols of the features for volcano, volcano_p, heatmap and values.
        By default they are those of the option `label`, or else the strongest.
        """
        from dcut.report.plots import contrast_plots, draw, further_plots
        from dcut.report.plots.canvas import styled

        findings, name = self.findings, name.removesuffix(".pdf")
        if names := None if label is None else parse_label(label):
            findings = with_chosen(findings, self._study, self._rows_of(names, name))
        elif name == "values" and not findings.diagnostics.chosen:
            findings = with_chosen(findings, self._study, findings.order[:SHOWN_PANELS])
        makers = contrast_plots(findings) | further_plots(findings)
        if name == "volcano_p" and name not in makers:
            raise InputError(f"Method {self.summary['method']} has no p-values; plot `volcano`.")
        refuse_unknown([name], makers, "plot")
        with styled():
            return draw({name: makers[name]})[name].figure

    def _rows_of(self, names: list[str], plot: str) -> Ints:
        table = self.findings.table
        found, notes = match(table, names), label_notes(table, names)
        if plot not in LABELLED_PLOTS:
            raise InputError(f"`label` is for the plots {', '.join(LABELLED_PLOTS)}, not {plot!r}.")
        if found.unknown or (plot != "values" and found.filtered == names):
            raise InputError(notes[0])
        if notes and plot != "values":
            logger.warning("%s", notes[0])
        return found.rows

    def __repr__(self) -> str:
        from dcut.report.wording import headline

        notes = [f"Note: {note}" for note in self.summary["notes"]]
        return "\n".join([f"dcut.Result: {headline(self.summary)}", *notes])

    def _repr_html_(self) -> str:
        from dcut.report.wording import DIFFERENCES, templates

        table = self.table
        padj, score = (table[name].to_numpy(float) for name in ("padj", "score"))
        called = table["call"].isin(["up", "down", "changed"]).to_numpy().astype(np.int64)
        top = table.iloc[ranking(padj, score, called)[:SHOWN_ROWS]]
        top = top[[*names_column(table), "baseMean", "log2FoldChange", "padj", "call"]]
        top = top if self._study.log_ratio else top.rename(columns=DIFFERENCES)
        return templates().get_template("notebook.html").render(summary=self.summary, top=top)
