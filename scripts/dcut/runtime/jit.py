"""How numerical kernels are compiled, and cached.

Numba picks the cache's folder: NUMBA_CACHE_DIR, else beside the source, else (for a read-only
install) the user's cache folder. Its cache has two faults that give wrong results. It overlooks
edits to what a kernel uses from other files, and it can mix up the variants of one function when
two jobs, say on different CPUs of a cluster, write at once. So each variant is a function of its
own, named after its arguments' types, the CPU and all the source that it can depend on.
"""

import hashlib
import logging
import re
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name
from numba.extending import overload, register_jitable

P = ParamSpec("P")
R = TypeVar("R")

logger = logging.getLogger(__name__)

PACKAGE = Path(__file__).parents[1]
IMPORT = re.compile(rb"^from dcut\.([\w.]+) import ", re.MULTILINE)
PLATFORM = numba.__version__, get_host_cpu_name(), get_host_cpu_features().flatten()


def kernel(function: Callable[P, R], **options: Any) -> Callable[P, R]:
    """Compile with Numba: cached on disk, IEEE division, and free to run in several threads."""
    options |= {"nogil": True, "error_model": "numpy"}
    sources = _source_digest(Path(function.__code__.co_filename))

    @cache
    def variant(kinds: tuple[Any, ...]) -> Any:
        digest = hashlib.sha256(repr((kinds, PLATFORM, sources)).encode()).hexdigest()
        copy = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
        copy.__qualname__ += f"_{digest[:20]}"  # Numba names the cache's files after it
        try:
            return numba.njit(cache=True, **options)(copy)
        except RuntimeError:
            _warn_uncached()
            return numba.njit(**options)(copy)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return variant(_kind(arguments))(*arguments)

    # Called from another kernel, it is compiled into that one.
    overload(call, jit_options=cast(Any, options), strict=False)(lambda *_: function)
    return cast(Callable[P, R], call)


def summing_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A `kernel` on finite values whose sums may be regrouped, so that they run on vectors."""
    return kernel(function, fastmath={"reassoc", "nsz", "nnan", "contract"})


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A part of kernels that Python never calls: compiled into each caller, and cached with it."""
    return register_jitable(error_model="numpy", forceinline=True)(function)


def _kind(value: Any) -> Any:
    """What decides an argument's type in Numba; `numba.typeof` is too slow for every call."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        return value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
    return tuple(map(_kind, value)) if isinstance(value, tuple) else type(value)


@cache
def _source_digest(path: Path) -> str:
    """A hash of the file and, in turn, of the package's modules that it imports from."""
    source = path.read_bytes()
    digest = hashlib.sha256(source)
    for module in IMPORT.findall(source):
        imported = PACKAGE.joinpath(*module.decode().split(".")).with_suffix(".py")
        if imported.exists():
            digest.update(_source_digest(imported).encode())
    return digest.hexdigest()


@cache
def _warn_uncached() -> None:
    logger.warning(
        "Compiled code cannot be cached, so every run compiles it again. "
        "Set NUMBA_CACHE_DIR to a folder that you can write to."
    )
