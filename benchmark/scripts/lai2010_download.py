"""Rule `download_gse10782`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job
from dcut_benchmark.lai2010.files import download_gse10782

snakemake: Any

with benchmark_job(snakemake):
    download_gse10782(snakemake.params.url, Path(snakemake.output[0]))
