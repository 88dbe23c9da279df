"""Rule `discover_features`."""

from typing import Any

from dcut.workflow.job import job

snakemake: Any

with job(snakemake) as options:
    from dcut.workflow.stages import discover_features

    files = snakemake.input
    discover_features(files.prepared, files.chunks, snakemake.output[0], options, *files.fit)
