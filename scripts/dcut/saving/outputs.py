"""The names of the files that a run writes. Snakemake imports this, so it does without NumPy."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

WORK = ".dcut"
FIGURE_FOLDER = "report_figures"
FIGURES = {
    "volcano": "Volcano plot",
    "ma": "MA plot",
    "heatmap": "Top features",
    "libraries": "Library sizes",
    "filter": "Filter",
    "pca": "Principal components",
    "correlation": "Correlation of samples",
    "boundary": "Boundary",
    "scores": "Observed against permuted scores",
    "calls_by_fdr": "Calls against FDR",
}
"""The plots that every contrast has as PDF files, with their titles in Snakemake's report."""

COVARIATE_FIGURES = tuple(f"pca_covariate_{number}" for number in range(1, 7))

RESULTS = (
    *("summary.json", "results.tsv", "results.xlsx", "normalized.tsv", "report.html"),
    *(f"{FIGURE_FOLDER}/{name}.pdf" for name in FIGURES),
)
"""In the folder of every contrast."""

DESIGN_RESULTS = tuple(
    f"{FIGURE_FOLDER}/{name}.pdf"
    for name in ("patterns", "pca_without_blocks", *COVARIATE_FIGURES, "values", "volcano_p")
)
"""Beside them, as far as the design has patterns, blocks and covariates, and `label` is given."""

GENE_SETS = "gene_sets.tsv"

CONTRAST_FILES = (*RESULTS, *DESIGN_RESULTS, GENE_SETS)

INDEX = "index.html"
JOINT_TABLES = ("dcut_contrasts.tsv", "dcut_contrasts.xlsx")
"""In the output folder itself; the tables only if there are several contrasts."""

STUDY_FILES = (INDEX, *JOINT_TABLES)

SIGNATURE = '<meta name="generator" content="dcut">'
"""Near the start of each page. It tells our index.html from one of the user's."""


@contextmanager
def staged(path: Path | str) -> Iterator[Path]:
    """A hidden path to write to, which takes the place of `path` only if the block completes."""
    partial = Path(path).with_name(f".{Path(path).name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
