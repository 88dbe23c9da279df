"""What surrounds every rule's script: its log, its progress lines and its errors."""

import gc
import logging
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from dcut.errors import InputError
from dcut.options import Options
from dcut.workflow.isolation import keep_to_own_libraries

REFUSED, FAILED = ".refused", ".failed"
"""Suffixes of the file, beside its log, in which a job leaves the reason why it stopped."""

OBJECTS_BETWEEN_COLLECTIONS = 50_000

logger = logging.getLogger(__name__)


def use_one_blas_thread() -> None:
    """Call before NumPy or R is loaded. A threaded BLAS makes sums depend on the cores."""
    for library in ("OMP", "OPENBLAS", "GOTO", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"


def collect_garbage_seldom() -> None:
    """Imports, the compiler and the plots make many objects that last, and little garbage."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def job(snakemake: Any, about: str = "") -> Iterator[Options]:
    """Run a rule's work, given its options. Import NumPy inside the block, not before it.

    Its lines begin with what it is `about`, by default the contrast of its wildcard.
    """
    keep_to_own_libraries()
    use_one_blas_thread()
    collect_garbage_seldom()
    with logged(Path(snakemake.log[0]), snakemake.rule, about or snakemake.wildcards.contrast):
        yield Options(**snakemake.params.options, cores=snakemake.threads)
    gc.freeze()  # spares the exit a search through every module's objects


@contextmanager
def logged(log: Path, rule: str, about: str) -> Iterator[None]:
    """Log a rule's work. An error becomes an exit, and leaves its reason beside the log."""
    log.parent.mkdir(parents=True, exist_ok=True)
    for suffix in (REFUSED, FAILED):
        log.with_suffix(suffix).unlink(missing_ok=True)
    file, terminal = logging.FileHandler(log, "w", "utf-8"), logging.StreamHandler()
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal.setFormatter(logging.Formatter(f"[{about}] %(message)s"))
    terminal.addFilter(logging.Filter("dcut"))
    root = logging.getLogger()
    before = root.handlers, root.level
    root.handlers = [file, terminal]
    root.setLevel(logging.INFO)
    logging.captureWarnings(True)
    logging.info("Rule %s in %s", rule, sys.prefix)
    started = time.monotonic()
    try:
        yield
        logging.info("Done in %.1f s%s", time.monotonic() - started, _peak_memory())
    except InputError as error:
        logger.error("%s", error)
        log.with_suffix(REFUSED).write_text(str(error), "utf-8")
        sys.exit(2)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        logger.error("%s", cause, exc_info=not isinstance(error, OSError | MemoryError))
        with suppress(OSError):  # the disk may be full
            log.with_suffix(FAILED).write_text(f"{cause} (in rule {rule})", "utf-8")
        sys.exit(1)
    finally:
        logging.captureWarnings(False)
        root.handlers = before[0]
        root.setLevel(before[1])
        file.close()


def _peak_memory() -> str:
    """From Linux's own record: `getrusage` would count in the peak of the parent process."""
    status = Path("/proc/self/status")
    peak = status.exists() and re.search(r"VmHWM:\s+(\d+)", status.read_text())
    return f", with a peak of {int(peak[1]) * 1024 // 10**6} MB" if peak else ""
