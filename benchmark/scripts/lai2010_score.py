"""Rule `score_tag_runs`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job
from dcut_benchmark.lai2010.fdr import score_runs

snakemake: Any

with benchmark_job(snakemake):
    given = snakemake.params
    runs = score_runs(
        snakemake.wildcards.setting,
        given.runs,
        given.slow_runs,
        given.size,
        Path(*snakemake.input).parent,
        cores=snakemake.threads,
    )
    runs.to_csv(snakemake.output[0], sep="\t", index=False)
