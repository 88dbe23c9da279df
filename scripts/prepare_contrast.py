"""Rule `prepare_contrast`."""

from pathlib import Path
from typing import Any

from dcut.workflow.job import job

snakemake: Any

with job(snakemake) as options:
    from dcut.workflow.preparation import prepare_contrast

    given, target = snakemake.params, Path(snakemake.output.prepared)
    prepare_contrast(given.counts, given.samples, given.digests, target, options)
