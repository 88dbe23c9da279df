"""Rule `convert_published_files`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.published.datasets import write_dataset

    write_dataset([Path(file) for file in snakemake.input], Path(snakemake.output[0]))
