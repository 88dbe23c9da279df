"""Rule `call_methylation`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.bei2016.contrasts import methylation_calls

    given = snakemake.params
    tables = methylation_calls(Path(snakemake.input[0]), given.seeds, given.permutations)
    for table, file in zip(tables, snakemake.output, strict=True):
        table.to_csv(file, sep="\t", index=False, float_format="%.6g")
