"""Paths as users type them."""

import os
import re
from pathlib import Path
from typing import TypeGuard

from dcut.errors import InputError

MTX = re.compile(r"([^.].*?)??(matrix)?\.mtx(\.gz|\.bz2)?", re.IGNORECASE)
"""The first group is what GEO puts before the names of a sample's three files."""


def expanded(path: Path | str) -> Path:
    """The path with a leading `~` as the home folder; `~name` stays if there is no such user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser would raise)


def is_h5ad(path: Path | str) -> bool:
    """Whether the path is named like an AnnData file."""
    return Path(path).suffix.lower() == ".h5ad"


def is_mtx(source: object) -> TypeGuard[Path | str]:
    """Whether this is the path of a Matrix Market file, or of a folder, which should hold one."""
    if not isinstance(source, Path | str):
        return False
    return bool(MTX.fullmatch(Path(source).name)) or os.path.isdir(expanded(source))  # noqa: PTH112


def mtx_files(source: Path | str) -> list[Path]:
    """The matrix, the list of its features and the list of its cells."""
    matrix = expanded(source)
    if matrix.is_dir():
        found = sorted(path for path in matrix.iterdir() if MTX.fullmatch(path.name))
        if len(found) != 1:
            raise InputError(
                f"{matrix} is a folder with {len(found) or 'no'} files such as matrix.mtx.gz; name "
                "a table or one matrix, or the folder that holds only that matrix."
            )
        (matrix,) = found
    if not matrix.is_file():
        raise InputError(f"{matrix} does not exist.")
    return [matrix, _beside(matrix, "features", "genes"), _beside(matrix, "barcodes", "cells")]


def _beside(matrix: Path, *words: str) -> Path:
    """The list with the first of these words that there is, under the matrix's prefix if any is."""
    prefix = re.escape(MTX.sub(r"\1", matrix.name))
    for name in (start + word for start in (f"{prefix}[._-]?", "") for word in words):
        pattern = re.compile(rf"{name}\.(tsv|csv|txt)(\.gz|\.bz2)?", re.IGNORECASE)
        if found := [path for path in matrix.parent.iterdir() if pattern.fullmatch(path.name)]:
            return min(found)
    raise InputError(f"{matrix} needs the list of its {words[0]} beside it, as {words[0]}.tsv.")


def files_behind(table: str) -> list[str]:
    """The files that are read for a table: itself, or a matrix and its lists."""
    present = is_mtx(table) and Path(table).exists()
    return list(map(str, mtx_files(table))) if present else [table]
