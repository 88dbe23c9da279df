"""Rule `fit_gene_models`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.bei2016.fitting import fit_cohort
    from dcut_benchmark.bei2016.settings import NORMALISED

    normalise = snakemake.wildcards.cohort.endswith(NORMALISED)
    fit_cohort(Path(snakemake.input[0]), normalise=normalise).save(snakemake.output[0])
