"""The stages after the attributes, from files to files. Each imports only what it needs."""

import json
import logging
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from dcut.diagnostics.findings import Findings, annotation_of
from dcut.options import Options
from dcut.saving.outputs import INDEX, JOINT_TABLES, STUDY_FILES, staged
from dcut.saving.ownership import replacing
from dcut.workflow.folders import remove_superseded, remove_superseded_index
from dcut.workflow.store import load, save

logger = logging.getLogger(__name__)


def discover_features(
    prepared: str, chunks: list[str], target: str, options: Options, fit: str | None = None
) -> None:
    """Gather the attributes, call features, and compute what the report needs of the attributes."""
    from dcut.analysis import conclude
    from dcut.workflow.compute import join_chunks

    study, labellings = load(prepared, "study", "labellings")
    tables, notes, versions = join_chunks(chunks)
    fits, in_r = load(fit, "fits", "versions") if fit else (None, {})
    result = conclude(study, labellings, tables, notes, versions | in_r, options, fits)
    save_findings(target, result.findings)


def save_findings(target: Path | str, findings: Findings) -> None:
    """In parts, since the index does not read the last."""
    parts = ("table", "summary", "gene_sets", "diagnostics")
    save(target, **{name: getattr(findings, name) for name in parts})


def write_results(calls: str, prepared: str, output: Any, provenance: dict[str, Any]) -> None:
    """Write a contrast's files, and the index if `output` has it. The receipts come last."""
    from dcut.report.wording import headline
    from dcut.report.writing import writing_contrast

    table, summary, found, sets = load(calls, "table", "summary", "diagnostics", "gene_sets")
    (study,) = load(prepared, "study")
    versions = {**summary["versions"], **provenance["versions"]}
    summary = {**summary, **provenance, "versions": versions}
    folder = Path(output["table"]).parent
    with ExitStack() as stack:
        receipt = stack.enter_context(staged(output["receipt"]))
        index = output.get("page") and stack.enter_context(replacing(folder.parent, STUDY_FILES))(
            INDEX
        )
        with writing_contrast(Findings(table, summary, found, sets), study, folder) as pictures:
            receipt.write_text(json.dumps(provenance["inputs"]), "utf-8")
            if index:
                from dcut.diagnostics.whole_study import WholeStudy, whole_study
                from dcut.report.index import write_index

                summaries = {folder.name: summary}
                write_index = partial(write_index, sets={folder.name: sets and sets[0]})
                if found.roster.names == found.samples.roster.names:
                    write_index(index, summaries, WholeStudy(found.samples, []), drawn=pictures)
                else:
                    write_index(index, summaries, whole_study(summaries, lambda _: study))
    remove_superseded(folder, Path(calls).parent, Path(output["receipt"]))
    if index:
        _close_index(output)
    logger.info("%s", headline(summary))


def write_study(
    calls: list[str],
    prepared: list[str],
    output: Any,
    inputs: Mapping[str, Any],
    skipped: list[str],
) -> None:
    """Write the index and the table of several contrasts. `inputs` has each one's files."""
    from dcut.diagnostics.overlap import JOINED, joint_table
    from dcut.diagnostics.whole_study import whole_study
    from dcut.report.writing import writing_table

    summaries, tables, annotation = {}, {}, None
    sets = {}
    for name, file in zip(inputs, calls, strict=True):
        table, summary, gene_sets = load(file, "table", "summary", "gene_sets")
        sets[name] = gene_sets and gene_sets[0]
        summaries[name], tables[name] = {**summary, "inputs": inputs[name]}, table[JOINED]
        annotation = table[annotation_of(table)] if annotation is None else annotation
    assert annotation is not None
    joint, studies = joint_table(annotation, tables), dict(zip(inputs, prepared, strict=True))
    with (
        replacing(Path(output["page"]).parent, STUDY_FILES) as target,
        writing_table(joint, *map(target, JOINT_TABLES)),
    ):
        from dcut.report.index import write_index

        study = whole_study(summaries, lambda name: load(studies[name], "study")[0])
        write_index(target(INDEX), summaries, study, joint, skipped=skipped, sets=sets)
    _close_index(output)


def _close_index(output: Any) -> None:
    remove_superseded_index(Path(output["page"]).parent, Path(output["indexed"]))
    Path(output["indexed"]).touch()
