"""How large an input is: guessed from its files, until `prepare_contrast` has read them."""

import gzip
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from dcut.inputs.paths import files_behind, is_mtx

SAMPLED_BYTES = 2**18
BYTES_PER_CELL = {
    **dict.fromkeys((".xlsx", ".xlsm"), 5),
    **dict.fromkeys((".xls", ".xlsb"), 3),
    **dict.fromkeys((".ods", ".zip", ".bz2", ".xz", ".h5ad"), 1),
}
"""The least that a cell is expected to take in a format that is compressed, or sparse."""

BYTES_PER_ENTRY = 3  # of a compressed Matrix Market file
ASSUMED_SAMPLES = 20


@dataclass(frozen=True)
class Shape:
    """All features, those that pass the filter, the samples, labellings and nuisance columns."""

    features: int
    tested: int
    samples: int
    labellings: int
    blocks: int = 1


SUMMED_CELLS = Shape(60_000, 60_000, 500, labellings=1)
"""Cells are summed a slice at a time, so their file's size says little about the memory needed."""


def guess_shape(tables: Iterable[str]) -> Shape:
    """As if the tables stood side by side, every column were a sample and nothing filtered."""
    sizes = [_rows_and_columns(Path(files_behind(table)[0])) for table in tables]
    features = max((rows for rows, _ in sizes), default=0)
    return Shape(features, features, sum(columns for _, columns in sizes), labellings=1)


def _rows_and_columns(path: Path) -> tuple[int, int]:
    try:
        if per_cell := BYTES_PER_ENTRY if is_mtx(path) else BYTES_PER_CELL.get(path.suffix.lower()):
            return path.stat().st_size // per_cell // ASSUMED_SAMPLES, ASSUMED_SAMPLES
        text, part = _beginning(path)
    except (OSError, EOFError, zlib.error):  # not made yet, or the reader will say what is wrong
        return 0, 0
    lines = text.splitlines() or [b""]
    separators = max(map(text.count, (b"\t", b";", b",", b"|", b" ")))
    return ceil(len(lines) / part), 1 + round(separators / len(lines))


def _beginning(path: Path) -> tuple[bytes, float]:
    """The text in the first bytes of a file, and the part of the file that they are."""
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if path.suffix.lower() == ".gz" else file
        pieces = []
        while file.tell() < SAMPLED_BYTES and (piece := stream.read(SAMPLED_BYTES)):
            pieces.append(piece)
        return b"".join(pieces), (file.tell() or 1) / (path.stat().st_size or 1)
