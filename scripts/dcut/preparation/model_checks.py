"""What a contrast's model cannot test, and what its user should know of it."""

from itertools import product

import numpy as np

from dcut.design import Design
from dcut.errors import InputError
from dcut.inputs.names import listing
from dcut.preparation.contrast import Contrast
from dcut.preparation.terms import Term

AS_SLOPE = "if they are measurements, add 0.5 to each to fit a slope"


def refuse_untestable(contrast: Contrast, source: str) -> None:
    """`source` names the sheet."""
    if crossed := contrast.interaction():
        cells = set(zip(contrast.levels, crossed.values, strict=True))
        for level, arm in product(reversed(contrast.numbers), contrast.arms):
            if (level, arm) not in cells:
                raise InputError(
                    f"{source}: the interaction {crossed.name!r} is confounded with "
                    f"{contrast.condition!r}: no sample is both {arm!r} and {level!r}."
                )
    if _confounded(contrast):
        raise InputError(f"{source}: {_confounders(contrast)}")
    design = contrast.design()
    if design.spare < 1:
        terms = "".join(f", {term.described()}" for term in contrast.terms)
        raise InputError(
            f"{source}: the model of {contrast.condition!r}{terms} leaves no replicates among "
            f"{len(contrast.levels)} samples, so no variance can be estimated."
            + " If the levels are numbers, set test to slope."
            * (contrast.test == "any")
        )


def model_notes(contrast: Contrast) -> list[str]:
    """What a model that can be tested may not do as the user meant."""
    return [
        *_lone_samples(contrast),
        *_covariate_notes(contrast),
        *_idle_terms(contrast),
        *_one_sided_blocks(contrast, contrast.design()),
    ]


def _without(contrast: Contrast, term: Term) -> Contrast:
    return contrast._replace(terms=[other for other in contrast.terms if other is not term])


def _confounded(contrast: Contrast) -> bool:
    design = contrast.design()
    return not design.can_test(design.tested)


def _confounders(contrast: Contrast) -> str:
    """Names a set of terms that is confounded with the groups, and of which none can be spared."""
    crossed = contrast.interaction()
    for term in reversed(contrast.terms):
        if term is not crossed and _confounded(_without(contrast, term)):
            contrast = _without(contrast, term)
    guilty = [term for term in contrast.terms if term is not crossed]
    tested = repr(contrast.condition) + (f" × {crossed.name!r}" if crossed else "")
    if len(guilty) == 1 and guilty[0].kind != "continuous" and not crossed:
        (name, kind, values), joint = guilty[0], contrast.test == "any"
        return (
            f"the {'block' if kind == 'block' else 'covariate'} {name!r} is confounded with "
            f"{tested}: none of its levels ({listing(sorted(set(map(str, values))))}) has samples "
            f"of {'some groups and of the rest' if joint else 'both groups'}."
            " If these are individuals or cages, give the column as `subject` instead."
        ) + f" Its numbers are taken as categories; {AS_SLOPE}." * guilty[0].is_coded()
    names, several = listing(term.name for term in guilty), len(guilty) > 1
    return (
        f"{names} {'together are' if several else 'is'} confounded with {tested}: no difference "
        f"is left to test once {'they are' if several else 'it is'} adjusted for."
    )


def _lone_samples(contrast: Contrast) -> list[str]:
    crossed = contrast.interaction()
    arms = [f" in {arm!r}" for arm in crossed.values] if crossed else [""] * len(contrast.levels)
    cells = list(zip(contrast.levels, arms, strict=True))
    return [
        f"Level {level!r} has only one sample{arm}. It is taken to vary as the others do, and "
        "whatever sets that one sample apart is called as a change."
        for level, arm in cells
        if level in contrast.numbers and contrast.test != "slope" and cells.count((level, arm)) == 1
    ]


def _covariate_notes(contrast: Contrast) -> list[str]:
    if all(term.kind in ("block", "interaction") for term in contrast.terms):
        return []
    terms = [term for term in contrast.terms if term.kind != "interaction"]
    notes = [f"The covariates are {', '.join(term.described() for term in terms)}."]
    if coded := [term.name for term in terms if term.is_coded()]:
        notes.append(f"The whole numbers of {listing(coded)} are taken as categories; {AS_SLOPE}.")
    for name, kind, values in terms:
        repeated = kind == "continuous" and 2 * len(set(values)) <= len(values)
        if repeated and all(float(value).is_integer() for value in values):
            notes.append(f"If the numbers of {name!r} stand for categories, give it under `block`.")
    return notes


def _idle_terms(contrast: Contrast) -> list[str]:
    """Terms that the others imply, as a patient does an age. They change nothing."""
    idle, dimensions = [], contrast.design().dimensions
    for term in reversed(contrast.terms):
        optional = term is not contrast.main_block() and term.kind != "interaction"
        if optional and _without(contrast, term).design().dimensions == dimensions:
            idle.append(term.name)
            contrast = _without(contrast, term)
    if not idle:
        return []
    return [f"These columns are constant or follow from others, and add nothing: {listing(idle)}."]


def _one_sided_blocks(contrast: Contrast, design: Design) -> list[str]:
    if (block := contrast.main_block()) is None or not design.has_two_groups:
        return []
    if (design.exchanged != design.labels).any():  # the blocks are meant to lie within the groups
        return []
    names = np.array(block.values)
    one_sided = set(names[design.groups == 0]) ^ set(names[design.groups == 1])
    if not one_sided or (design.estimating != design.compared).any():
        return []
    return [
        f"These levels of {block.name!r} have samples of one group only, and add nothing to the "
        f"comparison: {listing(sorted(one_sided))}."
    ]
