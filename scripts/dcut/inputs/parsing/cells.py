"""A matrix of cells × features becomes a table. Its rows are summed a slice at a time."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.decoding.h5ad import RAW, Contents
from dcut.inputs.grid import texts
from dcut.inputs.table import Table
from dcut.options import Options
from dcut.runtime.arrays import Floats

SLICE_VALUES = 30_000_000


def chosen_matrix(contents: Contents, rows: list[int], options: Options) -> tuple[str, Floats]:
    """The name of the matrix to read, and its values in these rows.

    `X` is usually normalised if there is a layer of counts, or if only `raw` has whole numbers.
    scanpy's sums of cells have no `X`.
    """
    counts = options.data_type == "counts"
    present = [name for name, (_, var) in contents.matrices.items() if len(var)]
    wanted = [options.layer] if options.layer else ["counts", "X", "sum"] if counts else ["X"]
    if (chosen := next((name for name in wanted if name in present), None)) is None:
        absent = f"no layer {options.layer!r}" if options.layer else "no values in X"
        raise InputError(f"{contents.name} has {absent}.{contents.alternatives(None)}")
    values = _sums(contents, chosen, [[row] for row in rows])
    open_choice = counts and chosen == "X" and not options.layer and RAW in present
    if open_choice and (values != np.rint(values)).any():
        raw = _sums(contents, RAW, [[row] for row in rows])
        if (raw == np.rint(raw)).all():
            return RAW, raw
    return chosen, values


def summed_matrix(contents: Contents, chosen: str, rows: dict[str, list[int]]) -> Table:
    """Each sample as the sum of its rows, and the text columns of `var`."""
    var = contents.matrices[chosen][1]
    shown = chosen if chosen == RAW else f"layers[{chosen!r}]"
    return Table(
        source=contents.name,
        ids=texts(var.index),
        samples=list(rows),
        values=_sums(contents, chosen, list(rows.values())),
        rows=np.arange(1, len(var) + 1, dtype=np.int64),
        unit=contents.unit,
        annotation=[
            (str(title), texts(cells))
            for title, cells in var.items()
            if not pd.api.types.is_numeric_dtype(cells) or cells.dtype == bool
        ],
        notes=contents.notes
        + [f"{contents.name}: the values are those in {shown}."] * (chosen != "X"),
    )


def _sums(contents: Contents, chosen: str, groups: list[list[int]]) -> Floats:
    """Features × groups, in double precision. Slices follow the way the matrix is stored."""
    matrix = contents.matrices[chosen][0]
    height, width = matrix.shape
    limits.check_size(contents.name, width, len(groups))
    group_of = np.full(height, -1)
    for number, rows in enumerate(groups):
        group_of[rows] = number
    by_column = getattr(matrix, "format", None) == "csc"
    step = max(1, SLICE_VALUES // (height if by_column else width))

    sums = np.zeros((len(groups), width))
    for start in range(0, width if by_column else height, step):
        part = slice(start, start + step)
        down, across = (slice(None), part) if by_column else (part, slice(None))
        wanted = np.flatnonzero(group_of[down] >= 0)
        if not len(wanted):
            continue
        present, owners = np.unique(group_of[down][wanted], return_inverse=True)
        shape = len(present), len(group_of[down])
        members = sparse.csr_array((np.ones(len(wanted)), (owners, wanted)), shape=shape)
        product = members @ _slice(matrix, down, across)
        sums[present, across] += product if isinstance(product, np.ndarray) else product.toarray()
    return sums.T


def _slice(matrix: Any, down: slice, across: slice) -> Any:
    """SciPy's own slicing would first copy all indices, if their type is not that of `indptr`."""
    if not hasattr(matrix, "indptr"):
        return matrix[down, across]
    by_column = matrix.format == "csc"
    part = across if by_column else down
    starts = matrix.indptr[part.start : part.stop + 1]
    stored = slice(starts[0], starts[-1])
    shape = len(starts) - 1, matrix.shape[0 if by_column else 1]
    lines = sparse.csr_array(
        (matrix.data[stored], matrix.indices[stored], starts - starts[0]), shape
    )
    return lines.T if by_column else lines
