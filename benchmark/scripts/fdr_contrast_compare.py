"""Rule `compare_contrast_runs`."""

from typing import Any

import pandas as pd
from dcut_benchmark.fdr.contrast_runs import by_study, pooled
from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    studies = by_study(pd.concat(pd.read_csv(path, sep="\t") for path in snakemake.input))
    for table, path in zip((studies, pooled(studies)), snakemake.output, strict=True):
        table.to_csv(path, sep="\t", index=False, float_format="%.4g")
