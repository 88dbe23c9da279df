"""The model in the sheet's own names: its design, its words, and what it cannot test."""

import re
from itertools import product
from typing import NamedTuple

import numpy as np

from dcut.design import Design
from dcut.errors import InputError
from dcut.inputs.names import listing
from dcut.preparation.terms import Term

AS_SLOPE = "if they are measurements, add 0.5 to each to fit a slope"


class Model(NamedTuple):
    """`levels` holds each sample's level of `condition`. `arms` are the two levels of the term
    that is an interaction, its reference first; there are none without one."""

    condition: str
    reference: str
    treatment: str
    levels: list[str]
    terms: list[Term]
    arms: list[str]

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


def check_model(model: Model, source: str) -> list[str]:
    """Refuse a model that cannot be tested; else the notes on it. `source` names the sheet."""
    if crossed := model.interaction():
        cells = set(zip(model.levels, crossed.values, strict=True))
        for level, arm in product((model.reference, model.treatment), model.arms):
            if (level, arm) not in cells:
                raise InputError(
                    f"{source}: the interaction {crossed.name!r} is confounded with "
                    f"{model.condition!r}: no sample is both {arm!r} and {level!r}."
                )
    if _confounded(model):
        raise InputError(f"{source}: {_confounders(model)}")
    design = model.design()
    if design.dimensions < 2:
        terms = "".join(f", {term.described()}" for term in model.terms)
        raise InputError(
            f"{source}: the model of {model.condition!r}{terms} leaves no replicates among "
            f"{len(model.levels)} samples, so no variance can be estimated."
        )
    return [
        *_lone_samples(model),
        *_covariate_notes(model),
        *_idle_terms(model),
        *_one_sided_blocks(model, design),
    ]


def _without(model: Model, term: Term) -> Model:
    return model._replace(terms=[other for other in model.terms if other is not term])


def _confounded(model: Model) -> bool:
    design = model.design()
    return not design.can_test(design.tested)


def _confounders(model: Model) -> str:
    """Names a set of terms that is confounded with the groups, and of which none can be spared."""
    crossed = model.interaction()
    for term in reversed(model.terms):
        if term is not crossed and _confounded(_without(model, term)):
            model = _without(model, term)
    guilty = [term for term in model.terms if term is not crossed]
    tested = repr(model.condition) + (f" × {crossed.name!r}" if crossed else "")
    if len(guilty) == 1 and guilty[0].kind != "continuous" and not crossed:
        name, kind, values = guilty[0]
        return (
            f"the {'block' if kind == 'block' else 'covariate'} {name!r} is confounded with "
            f"{tested}: none of its levels ({listing(sorted(set(map(str, values))))}) has samples "
            "of both groups."
        ) + f" Its numbers are taken as categories; {AS_SLOPE}." * guilty[0].is_coded()
    names, several = listing(term.name for term in guilty), len(guilty) > 1
    return (
        f"{names} {'together are' if several else 'is'} confounded with {tested}: no difference "
        f"is left to test once {'they are' if several else 'it is'} adjusted for."
    )


def _lone_samples(model: Model) -> list[str]:
    crossed = model.interaction()
    arms = [f" in {arm!r}" for arm in crossed.values] if crossed else [""] * len(model.levels)
    cells = list(zip(model.levels, arms, strict=True))
    return [
        f"Level {level!r} has only one sample{arm}. It is taken to vary as the others do, and "
        "whatever sets that one sample apart is called as a change."
        for level, arm in cells
        if level in (model.reference, model.treatment) and cells.count((level, arm)) == 1
    ]


def _covariate_notes(model: Model) -> list[str]:
    if all(term.kind in ("block", "interaction") for term in model.terms):
        return []
    terms = [term for term in model.terms if term.kind != "interaction"]
    notes = [f"The covariates are {', '.join(term.described() for term in terms)}."]
    if coded := [term.name for term in terms if term.is_coded()]:
        notes.append(f"The whole numbers of {listing(coded)} are taken as categories; {AS_SLOPE}.")
    for name, kind, values in terms:
        repeated = kind == "continuous" and 2 * len(set(values)) <= len(values)
        if repeated and all(float(value).is_integer() for value in values):
            notes.append(f"If the numbers of {name!r} stand for categories, give it under `block`.")
    return notes


def _idle_terms(model: Model) -> list[str]:
    """Terms that the others imply, as a patient does an age. They change nothing."""
    idle, dimensions = [], model.design().dimensions
    for term in reversed(model.terms):
        optional = term is not model.main_block() and term.kind != "interaction"
        if optional and _without(model, term).design().dimensions == dimensions:
            idle.append(term.name)
            model = _without(model, term)
    if not idle:
        return []
    return [f"These columns are constant or follow from others, and add nothing: {listing(idle)}."]


def _one_sided_blocks(model: Model, design: Design) -> list[str]:
    if (block := model.main_block()) is None:
        return []
    names = np.array(block.values)
    one_sided = set(names[design.groups == 0]) ^ set(names[design.groups == 1])
    if not one_sided or (design.estimating != design.compared).any():
        return []
    return [
        f"These levels of {block.name!r} have samples of one group only, and add nothing to the "
        f"comparison: {listing(sorted(one_sided))}."
    ]


def _quoted(name: str) -> str:
    """The name as R's formulas take it."""
    if re.fullmatch(r"[A-Za-z][\w.]*", name):
        return name
    return "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"
