"""Rule `draw_paper_exhibit`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.bei2016.exhibits import write_exhibit
    from dcut_benchmark.bei2016.exhibits.results import Results

    results = Results(dict(snakemake.input.items()), snakemake.params.plan)
    write_exhibit(results, Path(snakemake.output[0]).with_suffix(""))
