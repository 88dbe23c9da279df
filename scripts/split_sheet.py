"""Rule `split_sheet`."""

from pathlib import Path
from typing import Any

from dcut.workflow.job import job

snakemake: Any

with job(snakemake, "split_by"):
    from dcut.workflow.splitting import save_levels

    save_levels(snakemake.params, Path(snakemake.output.levels))
