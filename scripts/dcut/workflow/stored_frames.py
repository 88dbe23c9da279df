"""pandas' objects as arrays and lists, which every version of pandas reads alike."""

from typing import Any

import numpy as np
import pandas as pd

TYPES = (pd.DataFrame, pd.Series, pd.Index)
TEXT = pd.Series([""]).dtype
"""How this pandas holds text: as objects, or from version 3 as `str`."""


def take_apart(value: Any) -> dict[str, Any]:
    """One level of the object; the labels and columns among its parts are pandas' objects still."""
    if isinstance(value, pd.DataFrame):
        columns = [_cells(column) for _, column in value.items()]
        return {"index": value.index, "titles": value.columns, "columns": columns}
    if isinstance(value, pd.Series):
        return {"index": value.index, "name": value.name, "column": _cells(value)}
    if isinstance(value, pd.MultiIndex):
        return {"levels": [value.get_level_values(level) for level in range(value.nlevels)]}
    return {"name": value.name, "labels": _cells(value)}


def put_together(parts: dict[str, Any]) -> Any:
    """The inverse of `take_apart`."""
    if "columns" in parts:
        columns = dict(enumerate(map(_column, parts["columns"])))
        frame = pd.DataFrame(columns, pd.RangeIndex(len(parts["index"])))
        frame.index, frame.columns = parts["index"], parts["titles"]
        return frame
    if "column" in parts:
        return _column(parts["column"]).set_axis(parts["index"]).rename(parts["name"])
    if "levels" in parts:
        return pd.MultiIndex.from_arrays(parts["levels"])
    labels: Any = _column(parts["labels"])
    return pd.Index(labels, dtype=labels.dtype, name=parts["name"])


def _cells(column: Any) -> dict[str, Any]:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes = np.asarray(column.array.codes)
        return {"codes": codes, "categories": dtype.categories, "ordered": dtype.ordered}
    if isinstance(dtype, np.dtype):
        return {"values": column.to_numpy()}
    gap = np.nan if dtype == TEXT else None
    return {"values": column.to_numpy(object, na_value=gap), "dtype": dtype.name}


def _column(cells: dict[str, Any]) -> "pd.Series[Any]":
    if "codes" in cells:
        kinds = pd.CategoricalDtype(cells["categories"], cells["ordered"])
        return pd.Series(pd.Categorical.from_codes(cells["codes"], dtype=kinds))
    dtype = cells.get("dtype", cells["values"].dtype)
    column: pd.Series[Any] = pd.Series(cells["values"], dtype=TEXT if dtype == "str" else dtype)
    return column
