"""The stages after the attributes, from files to files. Each imports only what it needs."""

import json
import logging
import multiprocessing
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from dcut.diagnostics.findings import Findings
from dcut.options import Options
from dcut.workflow.folders import remove_superseded, staged
from dcut.workflow.store import load, save

logger = logging.getLogger(__name__)


def discover_features(study_file: str, chunks: list[str], target: str, options: Options) -> None:
    """Gather the attributes, call features, and compute what the report needs of the attributes."""
    from dcut.analysis import conclude
    from dcut.workflow.compute import join_chunks

    study, labellings = load(study_file, "study", "labellings")
    tables, notes, versions = join_chunks(chunks)
    save(target, findings=conclude(study, labellings, tables, notes, versions, options).findings)


def write_results(source: str, output: Any, provenance: dict[str, Any], cores: int) -> None:
    """Write the files for the user. None appears until all are complete, and the receipt last."""
    from dcut.workbook import write_workbook

    findings: Findings = load(source, "findings")[0]
    versions = {**findings.summary["versions"], **provenance["versions"]}
    summary = {**findings.summary, **provenance, "versions": versions}
    with ExitStack() as stack:
        receipt, summary_file, table, workbook, report = (
            stack.enter_context(staged(output[name]))
            for name in ("receipt", "summary", "table", "workbook", "report")
        )
        pdfs = {Path(path).stem: stack.enter_context(staged(path)) for path in output.figures}
        with _meanwhile(lambda: write_workbook(findings.table, workbook), cores):
            from dcut.report.page import headline, write_report

            findings.table.to_csv(table, sep="\t", lineterminator="\n")
            write_report(replace(findings, summary=summary), report, pdfs)
        text = json.dumps(summary, indent=2, ensure_ascii=False, allow_nan=False)
        summary_file.write_text(text + "\n", "utf-8")
        receipt.write_text(json.dumps(provenance["inputs"]), "utf-8")
    remove_superseded(Path(output.table).parent, Path(source).parent, Path(output.receipt))
    logger.info("%s", headline(summary))


@contextmanager
def _meanwhile(work: Callable[[], None], cores: int) -> Iterator[None]:
    """Do `work` in a child process while the block runs, or before it if no core is spare."""
    if cores == 1:
        work()
        yield
        return
    # Forked: a fresh interpreter would run the rule's script again, and need a copy of the data.
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    try:
        yield
    except BaseException:
        child.kill()
        raise
    finally:
        child.join()
    if child.exitcode:
        raise OSError(f"The process that writes a file ended with status {child.exitcode}.")
