"""A contrast in the sheet's own names: its samples, its design, and its words."""

import re
from typing import Any, NamedTuple

import numpy as np

from dcut.design import Design
from dcut.inputs.names import listing
from dcut.preparation.terms import Term
from dcut.runtime.arrays import Ints


class Contrast(NamedTuple):
    """`samples` take part, and `levels` holds each one's level of `condition`. `arms` are the two
    levels of the term that is an interaction, its reference first; there are none without one."""

    samples: list[str]
    condition: str
    reference: str
    treatment: str
    levels: list[str]
    terms: list[Term]
    arms: list[str]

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
        return sorted(set(self.levels) - {self.reference, self.treatment})

    def main_block(self) -> Term | None:
        """The block with the most levels, within which the labels are permuted."""
        blocks = [term for term in self.terms if term.kind == "block"]
        return max(blocks, key=lambda term: len(set(term.values)), default=None)

    def interaction(self) -> Term | None:
        """The column between whose levels the treatment's effect is compared."""
        return next((term for term in self.terms if term.kind == "interaction"), None)

    def design(self) -> Design:
        """The same model as arrays."""
        order = [self.reference, self.treatment, *self.other_levels()]
        number = {level: position for position, level in enumerate(order)}
        block, crossed = self.main_block(), self.interaction()
        columns = [t.columns() for t in self.terms if t is not block and t is not crossed]
        return Design.of(
            [number[level] for level in self.levels],
            block.values if block else None,
            np.hstack(columns) if columns else None,
            [value == self.arms[1] for value in crossed.values] if crossed else None,
        )

    def formula(self) -> str:
        """As DESeq2 would be given it."""
        names = [_quoted(name) for name in (*(term.name for term in self.terms), self.condition)]
        if crossed := self.interaction():
            names.append(f"{_quoted(crossed.name)}:{names[-1]}")
        return "~ " + " + ".join(names)

    def description(self) -> str:
        """One sentence on what is tested."""
        text = f"{self.treatment!r} differs from {self.reference!r}"
        if crossed := self.interaction():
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
