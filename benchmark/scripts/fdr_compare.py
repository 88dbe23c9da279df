"""Rule `compare_thinning_runs`."""

from typing import Any

import pandas as pd
from dcut_benchmark.fdr.figures import peers_figure
from dcut_benchmark.fdr.runs import compare
from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    runs = pd.concat(pd.read_csv(path, sep="\t") for path in snakemake.input)
    table = compare(runs)
    table.to_csv(snakemake.output["table"], sep="\t", index=False, float_format="%.4g")
    peers_figure(table).savefig(snakemake.output["peers"])
