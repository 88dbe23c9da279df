"""The true labelling and distinct permutations of it among exchangeable samples."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, count, islice, product
from math import comb, factorial, prod

import numpy as np

from dcut.design import Design, Labelling
from dcut.runtime.arrays import Bools, Floats, Ints

TRIES = 20  # per wanted labelling, where many may turn out to test the same thing


@dataclass(frozen=True, eq=False)
class Labellings:
    """Labellings × samples, each a tested column; row 0 is the true one. Other groups are 0.

    `mirrored` says that swapping the groups of a row gives another valid labelling, whose
    statistics are the row's negated; only one of each such pair is listed. `available` is the
    number of permuted labellings that the design has, counted in the same way. A block with one
    group only says nothing about the effect, so the swap leaves it as it is.
    """

    rows: Labelling
    mirrored: bool
    available: int


def draw_labellings(design: Design, wanted: int, seed: int) -> Labellings:
    """The true labelling and `wanted` others in random order, or all others if there are fewer."""
    if design.joint:
        return _joint_labellings(design, wanted, seed)
    own = design.take(design.compared)
    # Drawn relative to the first sample's group, so that swapping the groups mirrors every row.
    base, strata = own.exchanged == own.exchanged[0], own.strata
    members = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    members = [block for block in members if 0 < base[block].sum() < len(block)]
    mirrored = bool(members) and all(2 * base[block].sum() == len(block) for block in members)
    total = prod(comb(len(block), int(base[block].sum())) for block in members)
    available = total // (2 if mirrored else 1) - 1

    random = np.random.default_rng(seed)
    if available <= 2 * wanted:
        candidates = iter(random.permutation(np.array(list(_every(base, members)))))
    else:
        candidates = (_shuffled(base, members, random) for _ in count())
    swapped = np.isin(strata, [strata[block[0]] for block in members]) & mirrored
    drawn: Iterator[Labelling]
    if design.adjusts:
        drawn = _smith(_distinct(islice(candidates, TRIES * wanted), base, swapped), own, random)
    else:
        drawn = (row == own.labels[0] for row in _distinct(candidates, base, swapped))
    permuted = list(islice(drawn, wanted))
    rows = np.zeros((1 + len(permuted), len(design.groups)), float if design.adjusts else bool)
    rows[:, design.compared] = [own.tested, *permuted]
    return Labellings(rows, mirrored, available if len(permuted) == wanted else len(permuted))


def _joint_labellings(design: Design, wanted: int, seed: int) -> Labellings:
    """Smith's method for several columns. Permutations that test the same space count once."""
    random, strata = np.random.default_rng(seed), design.strata
    residuals, order = design.without_nuisance(design.tested.T), np.argsort(strata, kind="stable")
    probe = random.normal(size=len(strata))
    found: dict[bytes, Floats] = {}
    for attempt in range(1 + TRIES * wanted):
        columns = np.empty(residuals.shape)
        columns[:, np.lexsort((attempt * random.random(len(strata)), strata))] = residuals[:, order]
        if len(found) > wanted:
            break
        if design.can_test(columns.T):
            columns = design.without_nuisance(columns)
            found.setdefault(_direction(probe @ np.linalg.pinv(columns) @ columns), columns.T)
    rows = np.array([design.tested, *list(found.values())[1:]], float)
    sizes = (
        np.unique(each, return_counts=True, axis=-1)[1] for each in (strata, [strata, design.cells])
    )
    ways, repeats = (prod(map(factorial, each)) for each in sizes)
    return Labellings(rows, False, ways // repeats - 1 if len(rows) > wanted else len(rows) - 1)


def _smith(rows: Iterator[Bools], design: Design, random: np.random.Generator) -> Iterator[Floats]:
    """The tested column less the nuisance, permuted, and less the nuisance again (Winkler 2014).

    Each permutation moves the groups as one of the `rows` does, so that none nearly repeats the
    true column, as one within the groups would. Those that test nothing new are skipped.
    """
    if not design.can_test(design.tested):
        return
    residual = design.without_nuisance(design.tested)
    sources = np.lexsort((design.exchanged == design.exchanged[0], design.strata))
    seen = {_direction(residual)}
    for row in rows:
        column = np.empty(len(row))
        column[np.lexsort((random.random(len(row)), row, design.strata))] = residual[sources]
        if design.can_test(column):
            column = design.without_nuisance(column)
            if _direction(column) not in seen:
                seen.add(_direction(column))
                yield column


def _direction(column: Floats) -> bytes:
    """The same for all multiples of a column."""
    unit = np.rint(1e6 * column / np.linalg.norm(column)).astype(np.int64)
    return min(unit.tobytes(), (-unit).tobytes())


def _every(labels: Bools, members: list[Ints]) -> Iterator[Bools]:
    for choice in product(*(combinations(block, labels[block].sum()) for block in members)):
        row = labels.copy()
        for block, chosen in zip(members, choice, strict=True):
            row[block] = False
            row[list(chosen)] = True
        yield row


def _shuffled(labels: Bools, members: list[Ints], random: np.random.Generator) -> Bools:
    row = labels.copy()
    for block in members:
        row[block] = random.permutation(labels[block])
    return row


def _distinct(candidates: Iterator[Bools], true: Bools, swapped: Bools) -> Iterator[Bools]:
    """Skip repeats, and mirrors: labellings that differ in just the `swapped` samples."""

    def key(row: Bools) -> bytes:
        return min(row.tobytes(), (row ^ swapped).tobytes())

    seen = {key(true)}
    for row in candidates:
        if key(row) not in seen:
            seen.add(key(row))
            yield row
