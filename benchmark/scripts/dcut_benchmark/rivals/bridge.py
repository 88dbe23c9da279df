"""Calls the R functions of peers.R and adapters.R. Data reach them as arguments."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dcut.attributes.r.session import r_function, statistics_of
from dcut.errors import InputError
from dcut.runtime.arrays import Floats

from dcut_benchmark.rivals.errors import RivalFailedError, RivalUnavailableError

HERE = Path(__file__).parent

LOAD = "function(name) invisible(suppressMessages(loadNamespace(name)))"

# The packages match results to features by name, and several print their progress.
CALL = """
function(peers, adapters, family, tool, seed, values, ...) {
    code <- new.env(parent = globalenv())
    for (file in c(peers, adapters)) sys.source(file, code)
    dimnames(values) <- lapply(dim(values), function(n) paste0("n", seq_len(n)))
    set.seed(seed)
    capture.output(result <- suppressMessages(code[[family]][[tool]](values, ...)))
    stopifnot(length(result) == nrow(values))
    as.numeric(result)
}
"""


def require_packages(tool: str, packages: Sequence[str]) -> None:
    """Raise `RivalUnavailableError`, with R's own reason, unless all the packages load."""
    for package in packages:
        try:
            r_function(tool, LOAD)(package)
        except InputError as error:
            # A cause means that R itself did not start.
            raise RivalUnavailableError(
                f"{tool} needs R with rpy2 and the R package {package} "
                f"({error.__cause__ or error}). Run with --use-conda, or install it."
            ) from error


def call_tool(family: str, tool: str, seed: int, values: Floats, *arguments: Any) -> Floats:
    """One number per feature from the function `tool` in the R list `peers` or `rivals`."""
    files = str(HERE.parent / "fdr/peers.R"), str(HERE / "adapters.R")
    r_seed = int(seed) % 2**31  # R's seeds have 32 bits
    try:
        result = r_function(tool, CALL)(*files, family, tool, r_seed, values, *arguments)
    except InputError as error:
        raise RivalFailedError(str(error)) from error
    return statistics_of(result)
