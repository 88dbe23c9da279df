"""The contrasts side by side: one table of them all, and the calls that they share."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from dcut.runtime.arrays import Bools, Ints

JOINED = ["log2FoldChange", "padj", "call"]
CALLED_IN = "called_in"
UNCALLED = ("none", "filtered")


class Overlap(NamedTuple):
    """Contrasts × contrasts: the features that `both` call, and those of them that go in the
    `same` or in `opposite` directions.

    Each row of `sets` marks some contrasts, and `sizes` counts the features that exactly those
    call; the largest come first.
    """

    both: Ints
    same: Ints
    opposite: Ints
    sets: Bools
    sizes: Ints


def joint_table(annotation: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The annotation, the contrasts that call each feature, and each one's columns `JOINED`."""
    parts = [table[JOINED].add_prefix(f"{name}.") for name, table in tables.items()]
    joint = pd.concat(parts, axis=1, sort=False)
    sets, members = np.unique(called_by(joint, list(tables)), axis=1, return_inverse=True)
    names = np.array(list(tables), object)
    called_in = np.array([" ".join(names[s]) for s in sets.T], object)
    joint.insert(0, CALLED_IN, called_in[members.ravel()])  # NumPy 2.0.0 gives `members` two axes
    while clashing := set(annotation.columns) & set(joint.columns):
        annotation = annotation.rename(columns={name: f"input_{name}" for name in clashing})
    return pd.concat([annotation.reindex(joint.index), joint], axis=1)


def overlap(joint: pd.DataFrame, contrasts: list[str]) -> Overlap:
    """Of the table that `joint_table` gives."""
    called = called_by(joint, contrasts)
    somewhere = called.any(axis=0)
    called, calls = called[:, somewhere], _calls(joint, contrasts)[somewhere]
    up, down = ((calls == call).to_numpy(np.int64).T for call in ("up", "down"))
    sets, sizes = np.unique(called.T, axis=0, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    both = called.astype(np.int64) @ called.T
    same, opposite = up @ up.T + down @ down.T, up @ down.T + down @ up.T
    return Overlap(both, same, opposite, sets[order], sizes[order])


def called_by(joint: pd.DataFrame, contrasts: list[str]) -> Bools:
    """Contrasts × features. A contrast may lack a feature, and a call may have no direction."""
    calls = _calls(joint, contrasts)
    return np.asarray(calls.notna() & ~calls.isin(UNCALLED), bool).T


def _calls(joint: pd.DataFrame, contrasts: list[str]) -> pd.DataFrame:
    return joint[[f"{name}.call" for name in contrasts]]
