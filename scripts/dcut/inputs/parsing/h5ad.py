"""An AnnData, as an object or a file, becomes a table. Its matrix is never loaded whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeGuard

import numpy as np
import pandas as pd

from dcut.arrays import Floats
from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.decoding.files import existing_file
from dcut.inputs.grid import texts
from dcut.inputs.names import listing
from dcut.inputs.paths import is_h5ad
from dcut.inputs.table import Table
from dcut.options import Options

RAW = "raw.X"
SLICE_VALUES = 30_000_000


class AnnData(Protocol):
    """What is used of `anndata.AnnData`, which need not be installed."""

    obs: Any
    var: Any
    X: Any
    layers: Any
    raw: Any


@dataclass(frozen=True)
class Contents:
    """The table `obs`, and under its name each matrix that could hold the values, with its `var`.

    A matrix is dense or sparse, in memory or on disk; slices of it are in memory.
    """

    name: str
    obs: pd.DataFrame
    matrices: dict[str, tuple[Any, pd.DataFrame]]

    def alternatives(self, chosen: str | None) -> str:
        """A sentence that offers the other matrices, if there are any."""
        others = listing((name for name in self.matrices if name != chosen), 20)
        return others and f" To read another of its matrices, set layer to one of {others}."


def is_anndata(source: object) -> TypeGuard[AnnData | Path | str]:
    """Whether this is an AnnData object, or the path of such a file."""
    if isinstance(source, Path | str):
        return is_h5ad(source)
    return not isinstance(source, pd.DataFrame) and hasattr(source, "obs_names")


@contextmanager
def opened(source: AnnData | Path | str) -> Iterator[Contents]:
    """The contents; a failure to read a file, at any point, becomes an `InputError`."""
    if not isinstance(source, Path | str):
        matrices = {"X": (source.X, source.var)}
        matrices |= {key: (source.layers[key], source.var) for key in source.layers if key}
        if source.raw is not None:
            matrices[RAW] = (source.raw.X, source.raw.var)
        present = {name: pair for name, pair in matrices.items() if pair[0] is not None}
        yield Contents("The AnnData object", _uniquely_named(source.obs), present)
        return

    path = existing_file(source)
    try:
        import h5py
        from anndata.io import read_elem, sparse_dataset
    except ImportError as error:
        raise InputError(f"{path} needs the package anndata: pip install anndata.") from error

    try:
        with h5py.File(path, "r") as file:
            keys = {"X": ("X", "var")}
            keys |= {key: (f"layers/{key}", "var") for key in file.get("layers", ())}
            keys[RAW] = ("raw/X", "raw/var")
            features = {var: read_elem(file[var]) for var in ("var", "raw/var") if var in file}
            present = {
                name: (
                    sparse_dataset(file[key]) if isinstance(file[key], h5py.Group) else file[key],
                    features[var],
                )
                for name, (key, var) in keys.items()
                if key in file
            }
            yield Contents(str(path), _uniquely_named(read_elem(file["obs"])), present)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # h5py and anndata have no common exception
        raise InputError(f"{path} cannot be read as AnnData: {error}.") from error


def _uniquely_named(obs: pd.DataFrame) -> pd.DataFrame:
    """Joining several runs repeats barcodes; those are told apart by their rows."""
    names = obs.index.to_numpy(dtype=object, copy=True)
    for row in np.flatnonzero(obs.index.duplicated(keep=False)):
        names[row] = f"{names[row]} (row {row + 1})"
    return obs.set_axis(pd.Index(names, dtype=object))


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
        unit="var's row",
        annotation=[
            (str(title), texts(cells))
            for title, cells in var.items()
            if not pd.api.types.is_numeric_dtype(cells) or cells.dtype == bool
        ],
        notes=[] if chosen == "X" else [f"{contents.name}: the values are those in {shown}."],
    )


def _sums(contents: Contents, chosen: str, groups: list[list[int]]) -> Floats:
    """Features × groups, in double precision. Slices follow the way the matrix is stored."""
    from scipy import sparse  # it need not be there for the sheet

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
    from scipy import sparse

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
