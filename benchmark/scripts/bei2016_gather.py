"""Rule `gather_paper_runs`."""

from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    import pandas as pd
    from dcut_benchmark.bei2016.comparison import join_runs, summary

    tables = {
        name: join_runs([pd.read_table(file, dtype={"problem": str}) for file in files])
        for name, files in snakemake.input.items()
    }
    for name, table in {**tables, "summary": summary(tables["calls"])}.items():
        table.to_csv(snakemake.output[name], sep="\t", index=False, float_format="%.6g")
