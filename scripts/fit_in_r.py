"""Rule `fit_in_r`."""

from typing import Any

from dcut.workflow.job import job

snakemake: Any

with job(snakemake) as options:
    from dcut.workflow.compute import fit_in_r

    fit_in_r(snakemake.input.prepared, snakemake.output.fit, options)
