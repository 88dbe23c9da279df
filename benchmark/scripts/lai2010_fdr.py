"""Rule `tag_fdr`."""

from typing import Any

import pandas as pd
from dcut_benchmark.job import benchmark_job
from dcut_benchmark.scoring import summarize

snakemake: Any

with benchmark_job(snakemake):
    runs = pd.concat(pd.read_csv(path, sep="\t") for path in snakemake.input)
    summarize(runs).to_csv(snakemake.output[0], sep="\t", index=False, float_format="%.4g")
