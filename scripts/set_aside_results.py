"""Rules `set_aside_results` and `set_aside_index`."""

from pathlib import Path
from typing import Any

from dcut.workflow.folders import set_aside, set_aside_index
from dcut.workflow.job import job

snakemake: Any

out, contrast = Path(snakemake.params.out), snakemake.wildcards.get("contrast")
with job(snakemake, contrast or "index"):
    set_aside(out, contrast) if contrast else set_aside_index(out)
