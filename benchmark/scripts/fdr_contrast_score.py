"""Rule `score_contrast_runs`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.fdr.contrast_runs import score_contrast

    given, data, job = snakemake.params, Path(snakemake.input[0]).parent, snakemake.wildcards
    scored = score_contrast(data, job.family, given.signals, given.seed, peers=job.who == "peers")
    scored.to_csv(snakemake.output[0], sep="\t", index=False)
