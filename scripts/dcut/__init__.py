"""Differential expression between two groups by Discriminant-Cut."""

from typing import TYPE_CHECKING, Any

from dcut.errors import InputError

if TYPE_CHECKING:
    from dcut.interface import analyze
    from dcut.results import Result

__all__ = ["InputError", "Result", "analyze"]
__version__ = "0.4.0"


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def __getattr__(name: str) -> Any:
    # Imported on first use: the command, the Snakefile and the R environment do without pandas.
    if name in ("analyze", "Result"):
        from dcut import interface

        return getattr(interface, name)
    raise AttributeError(f"module 'dcut' has no attribute {name!r}")
