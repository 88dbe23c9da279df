"""Rule `benchmark_contrasts`."""

from typing import Any

import pandas as pd
from dcut_benchmark.fdr.contrast_runs import by_study, pooled
from dcut_benchmark.fdr.figures import fdr_figure, gain_figure
from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    studies = by_study(pd.concat(pd.read_csv(path, sep="\t") for path in snakemake.input))
    tables = {"studies": studies, "pooled": pooled(studies)}
    for name, table in tables.items():
        table.to_csv(snakemake.output[name], sep="\t", index=False, float_format="%.4g")
    gain_figure(tables["pooled"]).savefig(snakemake.output["gain"])
    fdr_figure(tables["pooled"]).savefig(snakemake.output["fdr"])
