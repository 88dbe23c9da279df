"""The report of a study, made in this process as the workflow's last two stages make it."""

from dataclasses import replace

from dcut.analysis import conclude, prepare
from dcut.attributes import compute_attributes, tool_versions
from dcut.validation import parse_options


def findings_of(counts, samples, **options):
    options = parse_options({"reference": "control", "cores": 1, **options})
    study, labellings = prepare(counts, samples, options)
    tables, notes = compute_attributes(study.experiment, labellings.rows, options)
    versions = {**tool_versions(options), "snakemake": "9.99"}
    findings = conclude(study, labellings, tables, notes, versions, options).findings
    provenance = {"contrast": "contrast", "inputs": {"counts.tsv": "0" * 64}}
    return replace(findings, summary={**findings.summary, **provenance})
