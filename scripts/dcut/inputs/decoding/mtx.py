"""A folder as Cell Ranger writes it: a sparse matrix of features × cells, and a list of each."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.decoding.delimited import Layout, headless_layout, read_grid
from dcut.inputs.decoding.files import DAMAGE, documents, existing_file
from dcut.inputs.decoding.h5ad import Contents
from dcut.inputs.names import ID_TITLE, are_row_numbers, listing
from dcut.inputs.paths import mtx_files
from dcut.inputs.reuse import reused

TITLE = re.compile(rf"|x|0|V1|(.*[ ._])?(cell|barcode|symbol|name)s?|{ID_TITLE.pattern}", re.I)
"""What stands above a list of ids, if anything does. R and pandas write `x`, `V1` and `0`."""

FEATURE_TITLES = ("gene_name", "feature_type")
GENES = "Gene Expression"
OTHER_TYPES = re.compile(r"Capture|Peaks|Custom|Protein|Control|Codeword")


@contextmanager
def opened_mtx(source: Path | str) -> Iterator[Contents]:
    """The contents, in the form of an AnnData's. The matrix stays sparse."""
    yield reused("matrix", source, lambda: _contents(*mtx_files(source)))


def cell_names(source: Path | str) -> list[str]:
    """The names of the matrix's columns, for which it need not be read."""
    return list(_listed(mtx_files(source)[2]).index)


def _contents(path: Path, features: Path, cells: Path) -> Contents:
    from scipy.io import mmread
    from scipy.sparse import csr_array

    var, obs = _listed(features), _listed(cells)
    try:
        stored = mmread(existing_file(path), spmatrix=False)
    except (ValueError, OverflowError, *DAMAGE) as error:
        cause = str(error).rstrip(".")
        raise InputError(f"{path} cannot be read as a Matrix Market file: {cause}.") from error
    if stored.shape != (len(var), len(obs)):
        flipped = stored.shape == (len(obs), len(var))
        advice = "transpose it" if flipped else "they must name each row and column, in order"
        raise InputError(
            f"{path} has {stored.shape[0]:,} rows and {stored.shape[1]:,} columns, but "
            f"{features.name} lists {len(var):,} features and {cells.name} {len(obs):,} cells; "
            f"{advice}."
        )
    matrix, notes = csr_array(stored.T), []
    kinds = np.asarray(var.get("feature_type", ()), object)
    if GENES in kinds and (others := sorted(filter(OTHER_TYPES.search, set(kinds)))):
        genes = np.flatnonzero(~np.isin(kinds, others))
        matrix, var = matrix[:, genes], var.iloc[genes]
        notes.append(f"Only genes are tested, not the features of type {listing(others)}.")
    return Contents(str(path), obs, {"X": (matrix, var)}, "feature", notes)


def _listed(path: Path) -> pd.DataFrame:
    """A list's further columns, by the ids in its first. Any header or row numbers are left out."""
    document = next(documents(path))
    document = replace(document, separators=document.separators.rstrip("| "))  # parts of names
    grid = read_grid(headless_layout(document) or Layout(document, "\t", 0, [""]), limits.MAX_CELLS)
    columns = [list(grid.texts(column)) for column in range(len(grid.titles))]
    if not (columns := list(filter(any, columns))):
        raise InputError(f"{path} is empty.")
    if columns[1:] and are_row_numbers(columns[0][1:] if not columns[0][0] else columns[0]):
        del columns[0]
    titled = TITLE.fullmatch(columns[0][0]) and not are_row_numbers(columns[0])
    titles = [column.pop(0) for column in columns][1:] if titled else FEATURE_TITLES
    return pd.DataFrame(dict(zip(titles, columns[1:], strict=False)), columns[0], dtype=object)
