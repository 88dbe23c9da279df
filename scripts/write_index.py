"""Rule `write_index`."""

from typing import Any

from dcut.workflow.job import job

snakemake: Any

with job(snakemake, "index"):
    from dcut.workflow.stages import write_study

    files, given = snakemake.input, snakemake.params
    write_study(files.results, files.prepared, snakemake.output, given.inputs, given.skipped)
