"""Rule `tabulate_tags`."""

from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut.workflow.store import save
    from dcut_benchmark.lai2010.files import SHEET
    from dcut_benchmark.lai2010.statistics import tabulate

    sheet, k = Path(snakemake.input[0], SHEET), float(snakemake.wildcards.k)
    save(snakemake.output[0], k=k, tables=tabulate(sheet, k, snakemake.threads))
