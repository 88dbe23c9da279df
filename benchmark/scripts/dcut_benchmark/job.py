"""What surrounds the script of a benchmark rule."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import Any

from dcut.workflow.isolation import keep_to_own_libraries
from dcut.workflow.job import use_one_blas_thread


@contextmanager
def benchmark_job(snakemake: Any) -> Iterator[None]:
    """Send messages and errors to the rule's log. Import NumPy inside the block for one thread."""
    keep_to_own_libraries()
    use_one_blas_thread()
    with Path(snakemake.log[0]).open("w") as log, redirect_stderr(log):
        try:
            yield
        except Exception:
            traceback.print_exc()
            raise
