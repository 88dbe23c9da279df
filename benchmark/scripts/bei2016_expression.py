"""Rule `compute_expression_attributes`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.bei2016.contrasts import expression_attributes

    genes = expression_attributes(Path(snakemake.input[0]))
    genes.to_csv(snakemake.output[0], sep="\t", index=False, float_format="%.6g")
