"""Columns of the sample sheet as terms of the model: blocks, covariates and an interaction."""

import unicodedata
from collections import Counter
from typing import Literal, NamedTuple

import numpy as np

from dcut.arrays import Floats
from dcut.errors import InputError
from dcut.inputs.names import listing
from dcut.inputs.numerals import MISSING, number_style
from dcut.inputs.sheet import Sheet

LEVELS_SHOWN = 20
UNKNOWN = MISSING - {"None"}  # which is a level of many a factor


class Term(NamedTuple):
    """A column's value for each sample: numbers if it is continuous, else its levels."""

    name: str
    kind: Literal["block", "factor", "continuous", "interaction"]
    values: list[str] | list[float]

    def columns(self) -> Floats:
        """Samples × the numbers, or × an indicator for each level but the first."""
        values = np.array(self.values)[:, None]
        found = values if self.kind == "continuous" else values == np.unique(values)[1:]
        return np.asarray(found, np.float64)

    def described(self) -> str:
        """What the column was taken for."""
        if self.kind == "continuous":
            low, high = min(self.values), max(self.values)
            return f"{self.name!r} (continuous, from {low:g} to {high:g})"
        kind = "a block" if self.kind == "block" else "a factor"
        return f"{self.name!r} ({kind} with {len(set(self.values))} levels)"


def block_term(sheet: Sheet, name: str, samples: list[str]) -> Term:
    """Any values are levels, but measurements are refused: they would leave nothing to compare."""
    cells = sheet.filled(name, samples)
    sizes, numbers = Counter(cells), _numbers(sheet, cells)
    alone = sum(size == 1 for size in sizes.values())
    known = [number for number in numbers if number is not None]
    if len(known) == len(cells):
        fractions = any(number % 1 > 0 for number in known)
        if 2 * alone > len(cells) or (fractions and 3 * alone >= len(sizes)):
            raise InputError(
                f"{sheet.name}: the block {name!r} has {len(sizes)} different numbers for "
                f"{len(cells)} samples, so it looks like a measurement, and not like pairs or "
                "batches. To adjust for it, give it under `covariates`."
            )
    return Term(name, "block", cells)


def covariate_term(sheet: Sheet, name: str, samples: list[str]) -> Term:
    """Numbers are continuous and text is a factor; numbers with a stray word are refused."""
    column = sheet.column(name)
    if absent := [sample for sample in samples if column[sample] in UNKNOWN]:
        raise InputError(
            f"{sheet.name}: the covariate {name!r} is missing for sample {listing(absent)}; fill "
            "it in, or leave out the sample or the covariate."
        )
    cells = [column[sample] for sample in samples]
    numbers = [x if x is not None and np.isfinite(x) else None for x in _numbers(sheet, cells)]
    words = {cell for cell, number in zip(cells, numbers, strict=True) if number is None}
    if not words:
        return Term(name, "continuous", [number for number in numbers if number is not None])
    if 2 * len(words) < len(set(cells)):
        sample = next(sample for sample in samples if column[sample] in words)
        raise InputError(
            f"{sheet.name}: the covariate {name!r} holds numbers, but {column[sample]!r} for "
            f"sample {sample!r}. Make that a number; or, if these are categories, give the column "
            "under `block`."
        )
    return Term(name, "factor", cells)


def level_named(sheet: Sheet, column: str, levels: list[str], role: str, value: object) -> str:
    """The level that the option `role` means by its `value`."""
    if value is None:
        raise InputError(f"{sheet.name}: set {role}; {known_levels(column, levels)}.")
    given = str(value).strip()
    spellings = [given, given.removesuffix(".0")]  # a DataFrame's 1.0 is the level '1'
    spellings += [unicodedata.normalize("NFC", given), unicodedata.normalize("NFD", given)]
    if given.casefold() in ("true", "false"):  # YAML does not keep their letter case
        spellings += [given.upper(), given.lower(), given.title()]
    for spelling in spellings:
        if spelling in levels:
            return spelling
    raise InputError(
        f"{sheet.name}: the {role} {given!r} is not a level; {known_levels(column, levels)}."
    )


def known_levels(column: str, levels: list[str]) -> str:
    """For a message about a level."""
    return f"column {column!r} has the levels {listing(levels, LEVELS_SHOWN)}"


def _numbers(sheet: Sheet, cells: list[str]) -> list[float | None]:
    style = number_style(cells, "\t", False, sheet.name)
    return [style.parse(cell) for cell in cells]
