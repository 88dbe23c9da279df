"""Rule `benchmark_designs`."""

from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    import pandas as pd
    from dcut_benchmark.designs.effects import compare_effects
    from dcut_benchmark.designs.runs import compare

    for name, compared in (("calls", compare), ("effects", compare_effects)):
        runs = pd.concat([pd.read_csv(path, sep="\t") for path in snakemake.input[name]])
        compared(runs).to_csv(snakemake.output[name], sep="\t", index=False, float_format="%.4g")
