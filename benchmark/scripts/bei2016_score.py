"""Rule `score_paper_runs`."""

from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    import pandas as pd
    from dcut_benchmark.bei2016.models import Models
    from dcut_benchmark.bei2016.runs import score_batch, simulated, spliced
    from dcut_benchmark.bei2016.seqc import Pool

    files, given = snakemake.input, snakemake.params
    if files.lanes:
        source = spliced(Pool.load(files.data), pd.concat(map(pd.read_table, files.lanes)))
    else:
        source = simulated(Models.load(files.data), given.genes, given.sigma_scale)
    calls, ranks = score_batch(source, given.tasks, snakemake.wildcards.method, given.permutations)
    calls.to_csv(snakemake.output.calls, sep="\t", index=False, float_format="%.6g")
    ranks.to_csv(snakemake.output.ranks, sep="\t", index=False, float_format="%.6g")
