"""The 13 methods that Bei & Hong (2016) compare Discriminant-Cut with, behind one function.

The Snakefile reads `RIVALS`, so NumPy is imported only with `run_rival`, and R or Numba only when a
method that needs it is run.

To add one, write a function in `adapters.R` or a module with `fdr_levels`, and list it in
`registry.py`. tests/test_rivals.py then checks it on planted changes.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dcut_benchmark.rivals.errors import RivalFailedError, RivalUnavailableError
from dcut_benchmark.rivals.registry import RIVALS, Rival

if TYPE_CHECKING:
    from dcut_benchmark.rivals.run import run_rival

__all__ = ["RIVALS", "Rival", "RivalFailedError", "RivalUnavailableError", "run_rival"]


def __getattr__(name: str) -> Any:
    if name != "run_rival":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.run").run_rival
