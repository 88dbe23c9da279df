"""Rule `write_results`."""

from typing import Any

from dcut.workflow.job import job

snakemake: Any

provenance = snakemake.params.provenance
with job(snakemake, provenance["contrast"]):
    from dcut.workflow.stages import write_results

    write_results(snakemake.input.result, snakemake.input.prepared, snakemake.output, provenance)
