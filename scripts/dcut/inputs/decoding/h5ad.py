"""An AnnData, as an object or a file, of whose matrices only slices are ever loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeGuard

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs.decoding.files import existing_file
from dcut.inputs.names import listing
from dcut.inputs.paths import is_h5ad

RAW = "raw.X"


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
    unit: str = "var's row"
    notes: list[str] = field(default_factory=list)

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
