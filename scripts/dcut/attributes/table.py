"""One attribute's statistics over all labellings."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from dcut.design import Labelling
from dcut.runtime.arrays import Floats, Singles

Statistic = Callable[[Labelling], Floats]
"""Maps a labelling to one value per feature: positive if higher where True, NaN if undefined."""


class FactorFit(NamedTuple):
    """The true labelling without hidden factors: each absolute effect, in log2 for counts, and the
    inflation factor λ."""

    sizes: Floats
    inflation: float


@dataclass(frozen=True, eq=False)
class AttributeTable:
    """`rows` is labellings × features, the true labelling first, in single precision to halve the
    memory; `observed` is that first row in full precision, for the results. `sphered` also
    passes on its `fit`."""

    observed: Floats
    rows: Singles
    fit: FactorFit | None = None


def collect(labellings: Iterable[Sequence[Floats]], count: int) -> list[AttributeTable]:
    """Gather `count` labellings of one row per attribute, one at a time in full precision."""
    remaining = iter(labellings)
    first = next(remaining)
    tables = [AttributeTable(np.array(x), np.empty((count, len(x)), np.float32)) for x in first]
    for number, rows in zip(range(count), chain([first], remaining), strict=True):
        for table, row in zip(tables, rows, strict=True):
            table.rows[number] = row
    return tables
