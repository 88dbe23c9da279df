"""A contrast in the sheet's own names: its samples, its design, and its words."""

import re
from typing import Any, NamedTuple

import numpy as np

from dcut.design import Design
from dcut.inputs.names import listing
from dcut.preparation.terms import Term
from dcut.runtime.arrays import Ints

BY_LEVEL = "log2FoldChange_"
"""How the name of each coefficient's column begins, under `test: any`."""


class Contrast(NamedTuple):
    """What is asked of which samples.

    Attributes
    ----------
    samples, levels
        Those that take part, and each one's level of `condition`.
    reference, treatment
        The names of the two sides.
    test, numbers
        The option of that name. For each compared level, its weight; or for a slope, the number
        that it stands for; or under `any`, its place in their natural order.
    terms, arms
        The other columns of the model, and the levels of an interaction, its reference first.
    """

    samples: list[str]
    condition: str
    reference: str
    treatment: str
    levels: list[str]
    terms: list[Term]
    arms: list[str]
    numbers: dict[str, float]
    test: str

    def take(self, positions: Ints) -> "Contrast":
        """The same among these samples."""

        def pick(values: Any) -> Any:
            return [values[position] for position in positions]

        terms = [term._replace(values=pick(term.values)) for term in self.terms]
        return self._replace(samples=pick(self.samples), levels=pick(self.levels), terms=terms)

    def blocks(self, positions: Ints | list[int]) -> list[str]:
        """These samples' levels of the main block; none without one."""
        block = self.main_block()
        return [str(block.values[position]) for position in positions] if block else []

    def other_levels(self) -> list[str]:
        """The groups that take part but are not compared."""
        return sorted(set(self.levels) - self.numbers.keys())

    def main_block(self) -> Term | None:
        """The block with the most levels, within which the labels are permuted."""
        blocks = [term for term in self.terms if term.kind == "block"]
        return max(blocks, key=lambda term: len(set(term.values)), default=None)

    def interaction(self) -> Term | None:
        """The column between whose levels the treatment's effect is compared."""
        return next((term for term in self.terms if term.kind == "interaction"), None)

    def design(self) -> Design:
        """The same model as arrays."""
        block, crossed = self.main_block(), self.interaction()
        others = (t for t in self.terms if t is not block and t is not crossed)
        columns = [term.columns() for term in others if term.kind != "subject"]
        numbers = np.array([self.numbers.get(level, np.nan) for level in self.levels])
        if self.test == "any":
            arms = [self.arms.index(str(arm)) for arm in crossed.values] if crossed else 0 * numbers
            return Design.among(
                numbers.astype(np.int64),
                int(self.numbers[self.reference]),
                block.values if block else None,
                np.hstack([np.empty((len(numbers), 0)), *columns]),
                np.array(arms, np.int64),
            )
        slope = self.test == "slope"
        middle = np.median(numbers) if slope else 0
        high = numbers > middle if (numbers > middle).any() else numbers == middle
        number = {level: at for at, level in enumerate(self.other_levels(), 2)}
        groups = np.array([number.get(x, side) for x, side in zip(self.levels, high, strict=True)])
        if not slope and len(self.numbers) > 2:
            # Beside all patterns of means whose weighted sum is 0, the coefficient of the positive
            # side is that sum.
            patterns = np.linalg.svd([list(self.numbers.values())])[2][1:].T
            columns.append((np.array(self.levels)[:, None] == list(self.numbers)) @ patterns)
        order = [*sorted(self.numbers, key=self.numbers.__getitem__), *number]
        return Design.of(
            groups,
            block.values if block else None,
            np.hstack(columns) if columns else None,
            [value == self.arms[1] for value in crossed.values] if crossed else None,
            levels=numbers if slope else list(map(order.index, self.levels)),
            numbers=numbers if slope else None,
        )

    def coefficients(self, *, with_reference: bool = False) -> list[str]:
        """Under `any`, the name of each tested column: its level, and its arm if several."""
        levels = [level for level in self.numbers if with_reference or level != self.reference]
        arms = [f", {arm}" for arm in self.arms[1:]] if self.arms[2:] else [""]
        return [level + arm for arm in arms for level in levels]

    def formula(self) -> str:
        """As DESeq2 would be given it."""
        names = [_quoted(name) for name in (*(term.name for term in self.terms), self.condition)]
        if crossed := self.interaction():
            names.append(f"{_quoted(crossed.name)}:{names[-1]}")
        return "~ " + " + ".join(names)

    def description(self) -> str:
        """One sentence on what is tested."""
        text = f"{self.treatment!r} differs from {self.reference!r}"
        if self.test == "any":
            text = f"the levels of {self.condition!r} ({listing(self.numbers)}) differ at all"
        elif self.test == "slope":
            text = f"values rise or fall with {self.condition!r}, as a straight line"
        elif len(self.numbers) > 2:
            parts = " ".join(f"{w:+.3g} × {level!r}" for level, w in self.numbers.items())
            text = f"the weighted sum of the groups' means, {parts}, differs from 0"
        if (crossed := self.interaction()) and self.test == "any":
            text = (
                f"the profile over the levels of {self.condition!r} ({listing(self.numbers)}) "
                f"differs between those of {crossed.name!r} ({listing(self.arms)})"
            )
        elif crossed:
            text = (
                f"the effect of {self.treatment!r} against {self.reference!r} differs between the "
                f"levels of {crossed.name!r} (positive if larger in {self.arms[1]!r} than in "
                f"{self.arms[0]!r})"
            )
        if adjusted := [term.described() for term in self.terms if term is not crossed]:
            text += f", adjusting for {', '.join(adjusted)}"
        if others := self.other_levels():
            text += f", with the samples of {listing(others)} helping to estimate variances"
        return f"Tests whether {text}."

    def summary(self) -> dict[str, Any]:
        """The model, with each sample's values, in JSON's types."""
        return {
            "formula": self.formula(),
            "description": self.description(),
            "residual_df": self.design().residual_df(),
            "permuted_within": [t.name for t in (self.main_block(), self.interaction()) if t],
            "groups": dict(zip(self.samples, self.levels, strict=True)),
            "terms": [
                {
                    "column": name,
                    "kind": kind,
                    "values": dict(zip(self.samples, cells, strict=True)),
                }
                for name, kind, cells in self.terms
            ],
        }


def _quoted(name: str) -> str:
    """The name as R's formulas take it."""
    if re.fullmatch(r"[A-Za-z][\w.]*", name):
        return name
    return "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"
