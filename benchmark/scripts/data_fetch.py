"""Rule `fetch_published_file`."""

import sys
from pathlib import Path
from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.published.sources import fetch

    url = snakemake.params.url
    print(url, "has the SHA-256", fetch(url, Path(snakemake.output[0])), file=sys.stderr)
