"""Numbers as people and programs spell them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from dcut.errors import InputError

MISSING = frozenset(
    ["", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "null", "NULL", "None", "<NA>"]
) | {"Filtered"}  # Spectronaut's
SPACERS = " '’\u00a0\u202f\u2009"  # can only separate thousands
NUMBER_LIKE = re.compile(rf"[+−-]?[.,]?\d[\d.,{SPACERS}]*([eE][+-]?\d+)?")
ONE_GROUP = re.compile(r"[+−-]?[1-9]\d{0,2}[.,]\d{3}")


def looks_numeric(cell: str) -> bool:
    """Whether the cell could be a number in some style."""
    return NUMBER_LIKE.fullmatch(cell) is not None


@dataclass(frozen=True)
class NumberStyle:
    """The decimal mark of a table, and whether the other mark separates thousands."""

    decimal: str = "."
    grouped: bool = False

    @cached_property
    def _separators(self) -> str:
        return SPACERS + (_other(self.decimal) if self.grouped else "")

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        whole = rf"(\d+|[1-9]\d{{0,2}}([{self._separators}]\d{{3}})+)"
        digits = rf"({whole}([{self.decimal}]\d*)?|[{self.decimal}]\d+)"
        return re.compile(rf"[+−-]?({digits}(e[+-]?\d+)?|inf|infinity)", re.IGNORECASE | re.ASCII)

    @cached_property
    def _plain(self) -> dict[int, int | None]:
        return str.maketrans(self.decimal + "−", ".-", self._separators)

    def parse(self, cell: str) -> float | None:
        """The cell's value: NaN if it is missing, None if it is not a number in this style."""
        cell = cell.strip()
        if cell in MISSING:
            return float("nan")
        return float(cell.translate(self._plain)) if self._pattern.fullmatch(cell) else None


def number_style(cells: Iterable[str], separator: str, counts: bool, source: str) -> NumberStyle:
    """The style that these cells of one table are written in. Never guesses what 1,234 means."""
    numbers = sorted(cell for cell in set(map(str.strip, cells)) if looks_numeric(cell))
    marked = [cell for cell in numbers if "." in cell or "," in cell]
    if not marked:
        return NumberStyle("," if separator == ";" else ".")

    votes = [_decimal_mark(cell) for cell in marked if not ONE_GROUP.fullmatch(cell)]
    if votes:
        decimal = max(".,", key=votes.count)
        groups = [cell for cell in marked if _other(decimal) in cell]
        certain = any(not ONE_GROUP.fullmatch(c) and _decimal_mark(c) == decimal for c in groups)
        ungrouped = any(re.match(r"\d{4}", cell) for cell in numbers)
        return NumberStyle(decimal, certain or (counts and bool(groups) and not ungrouped))

    # Each mark is followed by exactly three digits.
    mark = max(".,", key=[cell[-4] for cell in marked].count)
    digits = max((len(cell) for cell in numbers if cell.isdigit()), default=0)
    if mark == separator:
        return NumberStyle(".", grouped=True)
    # A point is a decimal point, unless it takes over just where the whole numbers end, at 999.
    usual = mark == "." and separator != ";" and (len(marked) < 3 or digits < 3)
    if counts and not usual and digits < 4:
        example = next(cell for cell in marked if mark in cell)
        raise InputError(
            f"{source}: {example!r} could mean {example.replace(mark, '')} or a fraction; "
            "save the table as whole numbers without thousands separators."
        )
    return NumberStyle(mark)


def _decimal_mark(cell: str) -> str:
    """The decimal mark that a cell implies: its last mark, unless that one is repeated."""
    last = max(".,", key=cell.rfind)
    return _other(last) if cell.count(last) > 1 else last


def _other(mark: str) -> str:
    return "," if mark == "." else "."
