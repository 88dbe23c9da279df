"""The matrix of an AnnData becomes a table. Its rows are summed a slice at a time."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from dcut.arrays import Floats
from dcut.errors import InputError
from dcut.inputs import kinds, limits
from dcut.inputs.h5ad import RAW, AnnData, Contents, layer_name, opened
from dcut.inputs.matrix import sample_columns
from dcut.inputs.names import listing
from dcut.inputs.sheet import Selection, Sheet
from dcut.inputs.table import Table, texts
from dcut.options import Options

SLICE_VALUES = 30_000_000


def read_anndata(
    source: AnnData | Path | str, sheet: Sheet, selection: Selection, options: Options
) -> Table:
    """The selected samples, each the sum of its rows, and the text columns of `var`."""
    with opened(source) as contents:
        name, observations = contents.name, list(texts(contents.obs.index))
        row_of, _ = sample_columns(name, observations, [], sheet.unsummed_selection(selection))
        parts = sheet.complete_parts(selection, row_of)
        some = [[row] for row in sorted(row_of.values())[: kinds.SAMPLES_SEEN]]
        chosen, seen = _choose(contents, some, options)
        matrix, var = contents.matrices[chosen]
        if options.data_type == "counts":  # sums would hide what the values are
            _refuse_other_values(contents, chosen, seen, options)
        if options.sum_by is None:  # before many cells are made dense
            kinds.refuse_cells(name, seen, observations, options)
        limits.check_size(name, len(var), len(parts))
        values = _sums(matrix, [[row_of[part] for part in each] for each in parts.values()])

    return Table(
        source=name,
        ids=texts(var.index),
        samples=list(parts),
        values=values,
        rows=np.arange(1, len(var) + 1, dtype=np.int64),
        place=lambda row: f"{name}, row {row} of var",
        annotation=[
            (str(title), texts(cells))
            for title, cells in var.items()
            if not pd.api.types.is_numeric_dtype(cells) or cells.dtype == bool
        ],
        notes=[] if chosen == "X" else [f"{name}: the values are those in {chosen}."],
    )


def _choose(contents: Contents, some: list[list[int]], options: Options) -> tuple[str, Floats]:
    """The name of the matrix to read, and its values in some rows.

    `X` is usually normalised if there is a layer of counts, or if only `raw` has whole numbers.
    scanpy's sums of cells have no `X`.
    """

    def seen(name: str) -> Floats:
        matrix, var = contents.matrices[name]
        limits.check_size(contents.name, len(var), len(some))
        return _sums(matrix, some)

    counts = options.data_type == "counts"
    present = [name for name, (_, var) in contents.matrices.items() if len(var)]
    wanted = [layer_name("counts"), "X", layer_name("sum")] if counts else ["X"]
    if options.layer is not None:
        wanted = [layer_name(options.layer), options.layer]
    if (chosen := next((name for name in wanted if name in present), None)) is None:
        absent = "no values in X" if options.layer is None else f"no layer {options.layer!r}"
        raise InputError(f"{contents.name} has {absent}.{_alternatives(contents, None)}")
    values = seen(chosen)
    if chosen != "X" or options.layer is not None:
        return chosen, values
    if counts and RAW in contents.matrices and (values != np.rint(values)).any():
        raw = seen(RAW)
        if (raw == np.rint(raw)).all():
            return RAW, raw
    return "X", values


def _refuse_other_values(contents: Contents, chosen: str, seen: Floats, options: Options) -> None:
    negative = (seen < 0).any()
    if kind := "negative values" if negative else kinds.transformed_kind(seen):
        raise InputError(
            f"{contents.name} ({chosen}) seems to hold {kind}, not counts; "
            f"{kinds.counts_advice(options)}.{_alternatives(contents, chosen)}"
        )


def _alternatives(contents: Contents, chosen: str | None) -> str:
    names = [name for name in contents.matrices if name != chosen]
    keys = [name.removeprefix("layers[").removesuffix("]").strip("'") for name in names]
    return f" To read another of its matrices, set layer to one of {listing(keys, 20)}." * bool(
        keys
    )


def _sums(matrix: Any, groups: list[list[int]]) -> Floats:
    """Features × groups, in double precision. Slices follow the way the matrix is stored."""
    height, width = matrix.shape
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
