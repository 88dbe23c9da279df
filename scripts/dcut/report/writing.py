"""A contrast's files: none appears until all are complete."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from dcut.diagnostics.findings import Findings
from dcut.diagnostics.normalized import log_normalized
from dcut.preparation.study import Study
from dcut.saving import workbook
from dcut.saving.outputs import CONTRAST_FILES, FIGURE_FOLDER, GENE_SETS
from dcut.saving.ownership import replacing
from dcut.saving.table_text import write_text, write_values

if TYPE_CHECKING:
    from dcut.report.page import Picture


@contextmanager
def writing_contrast(
    findings: Findings, study: Study, folder: Path
) -> Iterator[dict[str, "Picture"]]:
    """Write the files, which appear when the block ends. Yields the page's pictures."""
    (folder / FIGURE_FOLDER).mkdir(parents=True, exist_ok=True)
    with replacing(folder, CONTRAST_FILES) as target:
        text = json.dumps(findings.summary, indent=2, ensure_ascii=False, allow_nan=False)
        target("summary.json").write_text(text + "\n", "utf-8")
        write_values(log_normalized(study), target("normalized.tsv"))
        if sets := findings.gene_sets:
            write_text(sets[0], target(GENE_SETS))
        more = {"gene sets": sets[0]} if sets else {}
        with writing_table(
            findings.table, target("results.tsv"), target("results.xlsx"), more=more
        ):
            from dcut.report.page import write_report  # while the workbook is being written

            report = target("report.html")
            yield write_report(findings, report, lambda name: target(f"{FIGURE_FOLDER}/{name}.pdf"))


@contextmanager
def writing_table(
    table: pd.DataFrame, text: Path, book: Path, *, more: dict[str, pd.DataFrame] | None = None
) -> Iterator[None]:
    """Write a table as text, and while the block runs as a workbook with `more` sheets."""
    write_text(table, text)
    with ThreadPoolExecutor(1) as thread:
        written = thread.submit(workbook.write_workbook, table, book, more)
        yield
        written.result()
