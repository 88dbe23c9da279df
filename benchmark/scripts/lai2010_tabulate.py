"""Rule `tabulate_tags`."""

import pickle
from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job
from dcut_benchmark.lai2010.files import SHEET
from dcut_benchmark.lai2010.statistics import tabulate

snakemake: Any

with benchmark_job(snakemake):
    sheet, k = Path(snakemake.input[0], SHEET), float(snakemake.wildcards.k)
    Path(snakemake.output[0]).write_bytes(pickle.dumps({k: tabulate(sheet, k, snakemake.threads)}))
