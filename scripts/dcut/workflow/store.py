"""The files between jobs: named values, pickled one after the other, and a checksum.

Jobs may have other versions of NumPy and pandas than the writer, or neither. So a table is stored
as its arrays, and `load` stops at the last value that it was asked for. A file can name only
arrays and the package's own dataclasses and NamedTuples, so that loading it calls nothing else.
"""

import hashlib
import pickle
import re
import sys
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from types import BuiltinFunctionType, FunctionType
from typing import Any, BinaryIO

from dcut.saving.outputs import staged

OUR_MODULE = re.compile(r"dcut(\.[a-z]\w*)+")
MAKERS = {
    *("numpy.dtype", "numpy.ndarray", "numpy._core.numeric._frombuffer"),
    *("numpy._core.multiarray._reconstruct", "numpy._core.multiarray.scalar"),
    *("numpy._core._internal._convert_to_stringdtype_kwargs", f"{__name__}._table"),
}
PROTOCOL = 5  # the first that writes and reads an array without a copy
DIGEST_BYTES = 32


def save(path: Path | str, **values: object) -> None:
    """Write the values in this order. An array that several of them share is written once."""
    with staged(path) as partial, partial.open("w+b") as file:
        writer = _Writer(file, PROTOCOL)
        for pair in values.items():
            writer.dump(pair)
        file.write(_digest(file, file.tell()))


def load(path: Path | str, *names: str) -> list[Any]:
    """The named values."""
    values: dict[str, Any] = {}
    with Path(path).open("rb") as file:
        reader = _Reader(file)
        while not values.keys() >= set(names):
            values.update([reader.load()])
    return [values[name] for name in names]


def is_whole(path: Path) -> bool:
    """Whether the file matches its checksum."""
    try:
        with path.open("rb") as file:
            return _digest(file, path.stat().st_size - DIGEST_BYTES) == file.read()
    except OSError:
        return False


def _digest(file: BinaryIO, size: int) -> bytes:
    """Of the file's first bytes, after which it is left."""
    digest = hashlib.sha256()
    file.seek(0)
    for start in range(0, size, 2**20):
        digest.update(file.read(min(2**20, size - start)))
    return digest.digest()


class _Writer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType | BuiltinFunctionType):
            _allowed(value.__module__, value.__qualname__)
        elif is_dataclass(value):  # without what it has cached
            state = {field.name: getattr(value, field.name) for field in fields(value)}
            return (*object.__reduce_ex__(value, PROTOCOL)[:2], state)
        elif (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.DataFrame):
            parts = [value.columns, value.index, *(column for _, column in value.items())]
            return _table, tuple(map(_column, parts))
        return NotImplemented


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return _allowed(module, name)


def _allowed(module: str, name: str) -> Any:
    if f"{module}.{name}" in MAKERS:
        return getattr(import_module(module), name)
    kind: Any = OUR_MODULE.fullmatch(module) and getattr(import_module(module), name, None)
    record = isinstance(kind, type) and (is_dataclass(kind) or hasattr(kind, "_fields"))
    if not (record and OUR_MODULE.fullmatch(kind.__module__)):
        raise TypeError(f"{module}.{name} cannot be stored: it is not one of dcut's records.")
    return kind


def _column(part: Any) -> tuple[Any, Any, str]:
    cells, kind = part.to_numpy(), str(part.dtype)
    if kind not in (cells.dtype.name, "str") or hasattr(part, "levels"):
        raise TypeError(f"{part.name!r} cannot be stored: a NumPy array does not hold all of it.")
    return part.name, cells, kind


def _table(*parts: tuple[Any, Any, str]) -> Any:
    """From the name, cells and type of its titles, its index and each column."""
    import pandas as pd

    titles, index, *columns = (pd.Series(x, dtype=kind, name=name) for name, x, kind in parts)
    table = pd.DataFrame(dict(enumerate(columns)), index.index)
    table.columns, table.index = (pd.Index(x, dtype=x.dtype) for x in (titles, index))
    return table
