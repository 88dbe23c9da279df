"""Columns of the sample sheet as terms of the model: blocks, covariates and an interaction."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from dcut.errors import InputError
from dcut.inputs.names import listing, loosely
from dcut.inputs.numerals import MISSING, NUMBER_LIKE, ONE_GROUP, NumberStyle, number_style
from dcut.inputs.sheet import Sheet
from dcut.runtime.arrays import Floats

LEVELS_SHOWN = 20
UNKNOWN = MISSING - {"None"}  # which is a level of many a factor
FEW_LEVELS = 10
COUNTED = 0.8  # share of the numbers from 1 up that a subset of batches still has
SEXES = {"f", "m", "female", "male"}
QUANTITY = re.compile(rf"(?P<number>{NUMBER_LIKE.pattern}) ?(?P<unit>([%°]|[^\W\d_])\D*[23]?)?")


class Term(NamedTuple):
    """A column's value for each sample: numbers if it is continuous, else its levels."""

    name: str
    kind: Literal["block", "factor", "continuous", "interaction", "subject"]
    values: list[str] | list[float]

    def columns(self) -> Floats:
        """Samples × the numbers, or × an indicator for each level but the first."""
        values = np.array(self.values)[:, None]
        found = values if self.kind == "continuous" else values == np.unique(values)[1:]
        return np.asarray(found, np.float64)

    def is_coded(self) -> bool:
        """Whether it is a factor of more than two numbers, which is not the same as a slope."""
        levels = set(map(str, self.values))
        return self.kind == "factor" and len(levels) > 2 and all(map(NUMBER_LIKE.fullmatch, levels))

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
    sizes, numbers = Counter(cells), _parsed(cells, number_style(cells, "\t", False, sheet.name))
    if numbers is not None:
        fractions, alone = any(number % 1 > 0 for number in numbers), _alone(cells)
        if 2 * alone > len(cells) or (fractions and 3 * alone >= len(sizes)):
            raise InputError(
                f"{sheet.name}: the block {name!r} has {len(sizes)} different numbers for "
                f"{len(cells)} samples, so it looks like a measurement, and not like pairs or "
                "batches. If it is one, give it under `covariates`."
            )
    return Term(name, "block", _levels(sheet, name, cells))


def subject_term(sheet: Sheet, name: str, samples: list[str]) -> Term:
    """Every sample needs its subject."""
    return Term(name, "subject", _levels(sheet, name, sheet.filled(name, samples)))


def covariate_term(sheet: Sheet, name: str, samples: list[str]) -> Term:
    """Measurements are continuous, and text or whole numbers that samples share are a factor.

    A factor with many levels, such as patients, is the same model as a block, which is far faster.
    """
    column = sheet.column(name)
    if absent := [sample for sample in samples if column[sample] in UNKNOWN]:
        raise InputError(
            f"{sheet.name}: the covariate {name!r} is missing for sample {listing(absent)}; fill "
            "it in, or leave out the sample or the covariate."
        )
    cells = [column[sample] for sample in samples]
    numbers = measurements(sheet, name, dict(zip(samples, cells, strict=True)))
    if numbers is None:
        levels = _levels(sheet, name, cells)
    elif _are_codes(numbers):
        levels = [f"{number:.0f}" for number in numbers]
    else:
        return Term(name, "continuous", numbers)
    return Term(name, "block" if len(set(levels)) > FEW_LEVELS else "factor", levels)


def refuse_respellings(sheet: Sheet, name: str, cells: list[str]) -> None:
    """Levels that differ only in letter case may be a slip, or genotypes such as Aa and AA."""
    spellings: dict[str, str] = {}
    for level in sorted(set(cells)):
        if (other := spellings.setdefault(loosely(level), level)) != level:
            raise InputError(
                f"{sheet.name}: column {name!r} has both {other!r} and {level!r}; spell them alike "
                "if they are one level, or else make them differ more."
            )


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


def natural_order(levels: list[str]) -> list[str]:
    """By the numbers in them, so that `Day 4` precedes `Day 12`, and -1 or 0.25 precede 0.5."""

    def key(level: str) -> list[tuple[str, float]]:
        parts = re.split(r"((?:^-)?\d+(?:[.,]\d+)?)", level.casefold() + " 0")
        return [
            (a, float(b.replace(",", "."))) for a, b in zip(parts[::2], parts[1::2], strict=False)
        ]

    return sorted(sorted(levels), key=key)


def known_levels(column: str, levels: list[str]) -> str:
    """For a message about a level."""
    return f"column {column!r} has the levels {listing(levels, LEVELS_SHOWN)}"


def _levels(sheet: Sheet, name: str, cells: list[str]) -> list[str]:
    """The cells, with one spelling for each sex."""
    if set(map(loosely, cells)) <= SEXES:
        spelling = {loosely(cell)[0]: cell for cell in sorted(cells, reverse=True)}
        return [spelling[loosely(cell)[0]] for cell in cells]
    refuse_respellings(sheet, name, cells)
    return cells


def _alone(values: Sequence[object]) -> int:
    return sum(size == 1 for size in Counter(values).values())


def _are_few(values: Sequence[object]) -> bool:
    """Whether there are few different values, which recur on average."""
    return len(set(values)) <= min(FEW_LEVELS, len(values) / 2)


def _are_codes(numbers: list[float]) -> bool:
    """Whether whole numbers are few, or mostly recur and count up: from 1, or without a gap."""
    kinds, low, high = len(set(numbers)), min(numbers), max(numbers)
    counting = high - low < kinds or (low >= 0 and kinds >= COUNTED * high)
    shared = _are_few(numbers) or (counting and 2 * _alone(numbers) < len(numbers))
    return shared and all(number.is_integer() for number in numbers)


def measurements(sheet: Sheet, name: str, cell_of: dict[str, str]) -> list[float] | None:
    """The numbers, if all cells are one with the same unit or none; None if they are levels."""
    parts = {sample: QUANTITY.fullmatch(cell) for sample, cell in cell_of.items()}
    units = {
        sample: loosely(part["unit"] or "").removesuffix("s") or part["unit"]
        for sample, part in parts.items()
        if part
    }
    cells = list(cell_of.values())
    if 2 * len({cell_of[sample] for sample in units}) <= len(set(cells)):
        return None
    usual = Counter(units.values()).most_common(1)[0][0]
    numerals = {s: part["number"] for s, part in parts.items() if part and units[s] == usual}
    style = _style(sheet, name, list(numerals.values()))
    odd = [s for s in cell_of if s not in numerals or _parsed([numerals[s]], style) is None]
    if not odd:
        return _parsed(list(numerals.values()), style)
    # Doses or times may come in several units, or with a word for none. Plain numbers may not.
    if (usual or all(parts.values())) and (_are_few(cells) or not _alone(cells)):
        return None
    raise InputError(
        f"{sheet.name}: the covariate {name!r} holds numbers, but {cell_of[odd[0]]!r} for sample "
        f"{odd[0]!r}. Write all as plain numbers in one unit; or, if these are categories, give "
        "the column under `block`."
    )


def _style(sheet: Sheet, name: str, numerals: list[str]) -> NumberStyle:
    """Beside 980, 1,250 could be a thousand. In a file that commas separate, it is."""
    marked = [cell for cell in numerals if "." in cell or "," in cell]
    digits = max((len(cell) for cell in numerals if cell.isdigit() and int(cell)), default=0)
    if marked and 0 < digits < 4 and all(map(ONE_GROUP.fullmatch, marked)):
        mark = marked[0][-4]
        if mark == sheet.separator:
            return NumberStyle(".", grouped=True)
        if mark == "," or digits == 3:
            raise InputError(
                f"{sheet.name}: {marked[0]!r} in the covariate {name!r} could mean "
                f"{marked[0].replace(mark, '')} or a fraction; write it without a thousands "
                "separator, or with a fourth decimal."
            )
    return number_style(numerals, sheet.separator, False, sheet.name)


def _parsed(cells: list[str], style: NumberStyle) -> list[float] | None:
    numbers = [x for x in map(style.parse, cells) if x is not None and np.isfinite(x)]
    return numbers if len(numbers) == len(cells) else None
