"""Rules `compute_in_python` and `compute_in_r`."""

from typing import Any

from dcut.workflow.job import job

snakemake: Any

with job(snakemake) as options:
    from dcut.workflow.compute import compute_chunk

    start, stop = int(snakemake.wildcards.start), int(snakemake.wildcards.stop)
    compute_chunk(snakemake.input.prepared, snakemake.output.chunk, start, stop, options)
