"""Rule `simulate_tags`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job
from dcut_benchmark.lai2010.files import write_libraries
from dcut_benchmark.lai2010.simulation import simulate_libraries

snakemake: Any

with benchmark_job(snakemake):
    write_libraries(simulate_libraries(0, size=snakemake.params.size), Path(snakemake.output[0]))
