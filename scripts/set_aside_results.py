"""Rule `set_aside_results`."""

from pathlib import Path
from typing import Any

from dcut.workflow.folders import set_aside
from dcut.workflow.job import job

snakemake: Any

with job(snakemake):
    set_aside(Path(snakemake.params.out), snakemake.wildcards.contrast)
