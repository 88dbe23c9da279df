"""Rule `check_contrast_signs`."""

from pathlib import Path
from typing import Any

import pandas as pd
from dcut_benchmark.fdr.contrasts import sign_errors
from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    given = snakemake.params
    runs = [
        sign_errors(Path(folder).parent, name, given.runs, given.seed)
        for folder, name in zip(snakemake.input, given.settings, strict=True)
    ]
    means = pd.concat(runs).drop(columns="run").groupby("setting", sort=False).mean()
    means.to_csv(snakemake.output[0], sep="\t", float_format="%.4g")
