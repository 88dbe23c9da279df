"""Rule `draw_tag_figure`."""

from pathlib import Path
from typing import Any

import pandas as pd
from dcut_benchmark.job import benchmark_job
from dcut_benchmark.lai2010.figures import write_figure

snakemake: Any

with benchmark_job(snakemake):
    tables = {k: part for path in snakemake.input for k, part in pd.read_pickle(path).items()}
    wildcards = snakemake.wildcards
    write_figure(int(wildcards.number), tables, wildcards.source, Path(snakemake.output[0]))
