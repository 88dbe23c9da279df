"""Rule `score_thinning_runs`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.fdr.runs import score_runs

    given, data, seed = snakemake.wildcards, Path(snakemake.input[0]).parent, snakemake.params.seed
    runs = range(int(given.start), int(given.stop))
    scored = score_runs(data, given.setting, given.method, runs, seed)
    scored.to_csv(snakemake.output[0], sep="\t", index=False)
