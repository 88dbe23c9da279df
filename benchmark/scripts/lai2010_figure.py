"""Rule `draw_tag_figure`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut.workflow.store import load
    from dcut_benchmark.lai2010.figures import write_figure

    tables = dict(load(path, "k", "tables") for path in snakemake.input)
    wildcards = snakemake.wildcards
    write_figure(int(wildcards.number), tables, wildcards.source, Path(snakemake.output[0]))
