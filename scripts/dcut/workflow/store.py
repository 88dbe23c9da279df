"""The files between jobs, in a form that does not depend on the version of any library.

A file is a zip archive of named values. Each value is JSON, in which an object with the key `KIND`
stands for something that JSON lacks; arrays of numbers are `.npy` members beside it. Nothing is
pickled, and the only classes that a file can name are the package's dataclasses and NamedTuples.
"""

import json
import re
import sys
import zipfile
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from dcut.outputs import staged

KIND = "@"
SCALARS = {str, int, float, bool, type(None)}
COLLECTIONS = {kind.__name__: kind for kind in (tuple, set, frozenset)}
OUR_MODULE = re.compile(r"dcut(\.[a-z]\w*)+")


def save(path: Path | str, **values: object) -> None:
    """Write the values under their names. An array that several of them share is written once."""
    with staged(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        writer = _Writer(archive)
        for name, value in values.items():
            archive.writestr(f"{name}.json", json.dumps(writer.encode(value)))
        archive.comment = b"%d" % len(archive.infolist())


def load(path: Path | str, *names: str) -> list[Any]:
    """The named values. Only those with a table in them need pandas."""
    with zipfile.ZipFile(path) as archive:
        reader = _Reader(archive)
        return [json.loads(archive.read(f"{n}.json"), object_hook=reader.decode) for n in names]


class _Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.written: dict[int, tuple[str, Any]] = {}  # holds each array, so that its id stays its

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if kind in SCALARS:
            return value
        if isinstance(value, np.generic):
            return {KIND: "scalar", "dtype": value.dtype.str, "value": value.item()}
        if isinstance(value, np.ndarray):
            return self._array(value)
        if kind is list:
            return value if set(map(type, value)) <= SCALARS else list(map(self.encode, value))
        if kind in COLLECTIONS.values():
            return {KIND: kind.__name__, "items": self.encode(list(value))}
        if isinstance(value, dict):
            if KIND not in value and all(type(key) is str for key in value):
                return {key: self.encode(item) for key, item in value.items()}
            return {KIND: "dict", "items": self.encode(list(map(list, value.items())))}
        if _is_our_record(kind):
            names = getattr(value, "_fields", None) or [field.name for field in fields(value)]
            held = self.encode({name: getattr(value, name) for name in names})
            return {KIND: "record", "class": f"{kind.__module__}:{kind.__name__}", "fields": held}
        if "pandas" in sys.modules:
            from dcut.workflow import stored_frames

            if isinstance(value, stored_frames.TYPES):
                return {KIND: "pandas", "parts": self.encode(stored_frames.take_apart(value))}
        raise TypeError(f"A {kind.__module__}.{kind.__name__} cannot be stored between jobs.")

    def _array(self, array: Any) -> dict[str, Any]:
        if array.dtype.hasobject:
            items = self.encode(array.ravel().tolist())
            dtype = array.dtype.char
            return {KIND: "objects", "dtype": dtype, "shape": array.shape, "items": items}
        if id(array) not in self.written:
            name = f"{len(self.written)}.npy"
            self.written[id(array)] = name, array
            with self.archive.open(name, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
        return {KIND: "array", "member": self.written[id(array)][0]}


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def decode(self, node: dict[str, Any]) -> Any:
        """One JSON object, whose contents have been decoded."""
        match node.get(KIND):
            case None:
                return node
            case "scalar":
                return np.array(node["value"], node["dtype"])[()]
            case "array":
                with self.archive.open(node["member"]) as member:
                    return np.lib.format.read_array(member, allow_pickle=False)
            case "objects":
                items = np.fromiter(node["items"], object, len(node["items"]))
                return items.astype(node["dtype"]).reshape(node["shape"])
            case "dict":
                return dict(node["items"])
            case "record":
                return _record(node["class"], node["fields"])
            case "pandas":
                from dcut.workflow.stored_frames import put_together

                return put_together(node["parts"])
            case collection:
                return COLLECTIONS[collection](node["items"])


def _is_our_record(kind: Any) -> bool:
    return (
        isinstance(kind, type)
        and bool(OUR_MODULE.fullmatch(kind.__module__))
        and (is_dataclass(kind) or (issubclass(kind, tuple) and hasattr(kind, "_fields")))
    )


def _record(name: str, values: dict[str, Any]) -> Any:
    module, _, attribute = name.partition(":")
    kind: Any = OUR_MODULE.fullmatch(module) and getattr(import_module(module), attribute, None)
    if not _is_our_record(kind):
        raise TypeError(f"{name} is not one of dcut's records.")
    if issubclass(kind, tuple):
        return kind(**values)
    record = object.__new__(kind)  # as it was, without running its __post_init__ a second time
    for field, value in values.items():
        object.__setattr__(record, field, value)
    return record
