"""Rule `choose_seqc_lanes`."""

from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.bei2016.runs import tabulate_lanes
    from dcut_benchmark.bei2016.seqc import Pool

    given = snakemake.params
    lanes = tabulate_lanes(Pool.load(snakemake.input[0]), given.tasks, given.bound, given.attempts)
    lanes.to_csv(snakemake.output[0], sep="\t", index=False)
