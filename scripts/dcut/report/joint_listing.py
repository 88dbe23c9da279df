"""The features that the index carries for its search and its lists."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dcut.diagnostics.findings import names_column
from dcut.diagnostics.overlap import UNCALLED, called_by
from dcut.report.listing import ROUNDED
from dcut.report.packing import packed, packed_numbers

ROOM = 8_000_000
ROW_BYTES, CONTRAST_BYTES = 20, 11  # about what a feature takes, and each of its results


class JointListing(NamedTuple):
    """How many `features` there are, how many are `held`, and how many of those are `numbered`;
    whether they have names; and, packed, their texts and their numbers."""

    features: int
    held: int
    numbered: int
    named: bool
    texts: tuple[str, str]


def list_joint(joint: pd.DataFrame, contrasts: list[str], room: int = ROOM) -> JointListing:
    """Every feature that a contrast calls, and others while there is room; the strongest first."""
    called = called_by(joint, contrasts).any(axis=0)
    padj = joint[[f"{name}.padj" for name in contrasts]].to_numpy(float)
    order = np.lexsort((np.fmin.reduce(padj, axis=1), ~called))
    calls, each = int(called.sum()), CONTRAST_BYTES * len(contrasts)
    fitting = min(room // (ROW_BYTES + each), max(room - ROW_BYTES * calls, 0) // each)
    table = joint.iloc[order[: max(calls, fitting)]]
    columns = [f"{name}.{key}" for name in contrasts for key in ("log2FoldChange", "padj")]
    numbers = table[columns].iloc[:fitting].to_numpy(float).T
    cells = table[[f"{name}.call" for name in contrasts]].fillna("absent").to_numpy(object)
    codes, words = pd.factorize(cells.T.ravel())
    title = next(iter(names_column(table)), None)
    content = {
        "contrasts": contrasts,
        "ids": table.index.tolist(),
        "namesTitle": title,
        "names": title and table[title].fillna("").tolist(),
        "words": words.tolist(),
        "called": [word not in (*UNCALLED, "absent") for word in words],
        "calls": codes.reshape(len(contrasts), -1).tolist(),
        "numbered": numbers.shape[1],
        "width": ROUNDED,
    }
    texts = packed(content), packed_numbers(numbers, ROUNDED)
    return JointListing(len(joint), len(table), numbers.shape[1], bool(title), texts)
