"""Rule `score_design_runs`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.designs.effects import score_effects
    from dcut_benchmark.designs.runs import score_scenario

    given, data, job = snakemake.params, Path(snakemake.input[0]).parent, snakemake.wildcards
    if job.scenario == "effects":
        scored = score_effects(data, job.study, given.runs, given.seed)
    else:
        scored = score_scenario(data, job.study, job.scenario, given.runs, given.seed)
    scored.to_csv(snakemake.output[0], sep="\t", index=False)
