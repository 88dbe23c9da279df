"""The true labelling and distinct permutations of it within blocks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, count, islice, product
from math import comb, prod

import numpy as np

from dcut.arrays import Bools, Ints
from dcut.design import Design


@dataclass(frozen=True)
class Labellings:
    """Labellings × samples, True for treatment; row 0 is the true one.

    `mirrored` says that swapping the groups of a row gives another valid labelling, whose
    statistics are the row's negated; only one of each such pair is listed. `available` is the
    number of permuted labellings that the design has, counted in the same way. A block with one
    group only says nothing about the effect, so the swap leaves it as it is.
    """

    rows: Bools
    mirrored: bool
    available: int


def draw_labellings(design: Design, wanted: int, seed: int) -> Labellings:
    """The true labelling and `wanted` others in random order, or all others if there are fewer."""
    labels, blocks = design.labels, design.blocks
    # Drawn relative to the first sample's group, so that swapping the groups mirrors every row.
    base = labels == labels[0]
    members = [np.flatnonzero(blocks == block) for block in np.unique(blocks)]
    members = [block for block in members if 0 < base[block].sum() < len(block)]
    mirrored = bool(members) and all(2 * base[block].sum() == len(block) for block in members)
    total = prod(comb(len(block), int(base[block].sum())) for block in members)
    available = total // (2 if mirrored else 1) - 1

    random = np.random.default_rng(seed)
    if available <= 2 * wanted:
        candidates = iter(random.permutation(np.array(list(_every(base, members)))))
    else:
        candidates = (_shuffled(base, members, random) for _ in count())
    swapped = np.isin(blocks, [blocks[block[0]] for block in members]) & mirrored
    rows = np.array([base, *islice(_distinct(candidates, base, swapped), wanted)])
    return Labellings(rows == labels[0], mirrored, available)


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
