"""Rule `write_index`."""

from typing import Any

from dcut.workflow.job import job

snakemake: Any

with job(snakemake, "index"):
    from dcut.workflow.stages import write_study

    write_study(snakemake.input, snakemake.output, snakemake.params.inputs, snakemake.threads)
