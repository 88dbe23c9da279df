"""One attribute's statistics over all labellings."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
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
    passes on its `fit`. The rows may be given as a function that fetches them."""

    observed: Floats
    source: Singles | Callable[[], Singles]
    fit: FactorFit | None = None

    @property
    def rows(self) -> Singles:
        return self.source() if callable(self.source) else self.source


def collect(labellings: Iterable[Sequence[Floats]], count: int) -> list[AttributeTable]:
    """Gather `count` labellings of one row per attribute, one at a time in full precision."""
    remaining = iter(labellings)
    first = next(remaining)
    tables = [AttributeTable(np.array(x), np.empty((count, len(x)), np.float32)) for x in first]
    for number, rows in zip(range(count), chain([first], remaining), strict=True):
        for table, row in zip(tables, rows, strict=True):
            table.rows[number] = row
    return tables


def joined(parts: Sequence[AttributeTable]) -> AttributeTable:
    """One table of parts that follow each other, with its rows at hand."""
    rows = [part.rows for part in parts]
    return replace(parts[0], source=np.concatenate(rows) if rows[1:] else rows[0])
