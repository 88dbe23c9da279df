"""The results as tab-separated text. orjson prints numbers far faster than pandas does."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import orjson
import pandas as pd

ROWS_AT_ONCE = 20_000
VALUES_AT_ONCE = 500_000


def write_text(table: pd.DataFrame, path: Path | str) -> None:
    """Write a table and its index. A cell is quoted only if it must be."""
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        file.write(_lines([[str(title)] for title in (table.index.name or "", *table.columns)]))
        file.writelines(map(_lines, cell_columns(table.reset_index(allow_duplicates=True))))


def write_values(table: pd.DataFrame, path: Path | str) -> None:
    """The same for a table of finite numbers alone, to seven digits and several times as fast."""
    step = 1 + VALUES_AT_ONCE // table.shape[1]
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        file.write(_lines([[str(title)] for title in (table.index.name or "", *table.columns)]))
        for start in range(0, len(table), step):
            part = table.iloc[start : start + step]
            values = np.ascontiguousarray(part, np.float32)
            text = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2]
            rows = text.replace(b",", b"\t").decode().split("]\t[")
            ids = map(_quoted, part.index.tolist())
            file.write("\n".join(map("\t".join, zip(ids, rows, strict=True))) + "\n")


def _lines(columns: list[list[str]]) -> str:
    """Not by the module `csv`, which in Python 3.11 leaves a carriage return unquoted."""
    quoted = [list(map(_quoted, x)) if _needs_quotes("".join(x)) else x for x in columns]
    return "\n".join(map("\t".join, zip(*quoted, strict=True))) + "\n"


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _needs_quotes(cell) else cell


def _needs_quotes(text: str) -> bool:
    return any(mark in text for mark in '\t\n\r"')


def cell_columns(table: pd.DataFrame) -> Iterator[list[list[str]]]:
    """For some rows at a time, each column's cells: empty if missing, and numbers exact."""
    for start in range(0, len(table), ROWS_AT_ONCE):
        part = table.iloc[start : start + ROWS_AT_ONCE]
        yield [_numbers(cells) if is_numeric(cells) else _texts(cells) for _, cells in part.items()]


def is_numeric(cells: pd.Series) -> bool:
    """Whether a column holds numbers."""
    return cells.dtype.kind in "iuf"


def _numbers(cells: pd.Series) -> list[str]:
    values = np.ascontiguousarray(cells)
    text = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    printed = text[1:-1].replace("null", "").split(",")
    for row in np.flatnonzero(np.isinf(values)):
        printed[row] = str(values[row])
    return printed


def _texts(cells: pd.Series) -> list[str]:
    return list(map(str, cells.to_numpy(object, na_value="").tolist()))
