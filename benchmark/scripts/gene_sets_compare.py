"""Rule `benchmark_gene_sets`."""

from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    import pandas as pd
    from dcut_benchmark.gene_sets.runs import compare

    splits, whole = (pd.concat(map(pd.read_table, snakemake.input[x])) for x in ("splits", "whole"))
    for name, table in (("splits", compare(splits)), ("whole", whole)):
        table.to_csv(snakemake.output[name], sep="\t", index=False, float_format="%.4g")
