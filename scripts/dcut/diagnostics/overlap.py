"""The contrasts side by side: one table of them all, and the calls that they share."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from dcut.runtime.arrays import Bools, Ints

JOINED = ["log2FoldChange", "padj", "call"]
CALLED_IN = "called_in"


class Overlap(NamedTuple):
    """Contrasts × contrasts: the features that both call, in the `same` or `opposite` directions.

    Each row of `sets` marks some contrasts, and `sizes` counts the features that exactly those
    call; the largest come first.
    """

    same: Ints
    opposite: Ints
    sets: Bools
    sizes: Ints


def joint_table(annotation: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The annotation, the contrasts that call each feature, and each one's columns `JOINED`."""
    parts = [table[JOINED].add_prefix(f"{name}.") for name, table in tables.items()]
    joint = pd.concat(parts, axis=1, sort=False)
    sets, members = np.unique(_calls(joint, list(tables)) != 0, axis=1, return_inverse=True)
    names = np.array(list(tables), object)
    called_in = np.array([" ".join(names[s]) for s in sets.T], object)
    joint.insert(0, CALLED_IN, called_in[members.ravel()])  # NumPy 2.0.0 gives `members` two axes
    while clashing := set(annotation.columns) & set(joint.columns):
        annotation = annotation.rename(columns={name: f"input_{name}" for name in clashing})
    return pd.concat([annotation.reindex(joint.index), joint], axis=1)


def overlap(joint: pd.DataFrame, contrasts: list[str]) -> Overlap:
    """Of the table that `joint_table` gives."""
    calls = _calls(joint, contrasts)
    calls = calls[:, calls.any(axis=0)]
    both, net = np.abs(calls) @ np.abs(calls).T, calls @ calls.T
    sets, sizes = np.unique(calls.T != 0, axis=0, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    return Overlap((both + net) // 2, (both - net) // 2, sets[order], sizes[order])


def _calls(joint: pd.DataFrame, contrasts: list[str]) -> Ints:
    calls = joint[[f"{name}.call" for name in contrasts]]
    return np.asarray((calls == "up").to_numpy(np.int64) - (calls == "down").to_numpy(np.int64)).T
