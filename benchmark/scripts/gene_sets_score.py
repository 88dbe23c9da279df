"""Rule `score_gene_sets`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.gene_sets.runs import score_cohort
    from dcut_benchmark.gene_sets.whole import score_whole

    files, given = dict(snakemake.input.items()), snakemake.params.settings
    data, study = Path(files["data"]).parent, snakemake.wildcards.study
    if snakemake.wildcards.part == "whole":
        scored = score_whole(data, study, given["whole"][study], files["gmt"], int(given["many"]))
    else:
        scored = score_cohort(data, study, files, given)
    scored.to_csv(snakemake.output[0], sep="\t", index=False)
