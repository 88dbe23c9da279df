"""Rule `normalise_seqc`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.bei2016.seqc import read_pool

    read_pool(Path(snakemake.input[0])).save(snakemake.output[0])
