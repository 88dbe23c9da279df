"""The sheet and the options choose a contrast's samples and terms."""

import re
from collections import Counter
from collections.abc import Container, Mapping
from typing import TypeVar

import numpy as np

from dcut.errors import InputError
from dcut.inputs.names import columns_named, folded, listing
from dcut.inputs.sheet import Selection, Sheet
from dcut.options import Options, sides
from dcut.preparation.contrast import Contrast
from dcut.preparation.model_checks import refuse_untestable
from dcut.preparation.subjects import INDEPENDENT, pooling
from dcut.preparation.support import refuse_unsupported
from dcut.preparation.terms import (
    QUANTITY,
    UNKNOWN,
    Term,
    block_term,
    covariate_term,
    known_levels,
    level_named,
    measurements,
    natural_order,
    refuse_respellings,
    subject_term,
)
from dcut.registry.methods import METHODS

T = TypeVar("T")

NUMBERING = re.compile(r"replic|(^|bio|[\W_])rep(l?$|[\W_\d]|n[oru]|id)", re.IGNORECASE)
"""The title of a column that only counts the replicates within each group."""


def choose_contrast(sheet: Sheet, options: Options) -> Contrast:
    """Pick the contrast's samples, in sorted order, and refuse a design that cannot be tested."""
    blocks, covariates = map(sheet.titles_in, (options.block, options.covariates))
    refuse_unsupported(options, len(blocks))
    listed = sorted(sheet.ids)
    level_of = dict(zip(listed, sheet.filled(options.condition, listed), strict=True))
    numbers = _numbers(sheet, level_of, options)
    compared = [sample for sample in listed if level_of[sample] in numbers]
    arms = _arms(sheet, compared, options)

    others = set(listed) - set(compared) if options.other_groups == "share" else set()
    subjects = [options.subject] if options.subject and options.subject != INDEPENDENT else []
    for names, unknown in (([*blocks, *subjects], {""}), (covariates, UNKNOWN)):
        for name in names:
            others -= {sample for sample, cell in sheet.column(name).items() if cell in unknown}
    arm_of = sheet.column(options.interaction) if options.interaction else {}
    cells = {s: (level_of[s], arm_of.get(s)) for s in others if not arms or arm_of[s] in arms}

    samples = sorted([*compared, *_replicated(cells)])
    terms = [block_term(sheet, name, samples) for name in blocks]
    terms += [covariate_term(sheet, name, samples) for name in covariates]
    terms += [subject_term(sheet, name, samples) for name in subjects]
    if options.interaction:
        terms.append(Term(options.interaction, "interaction", [arm_of[s] for s in samples]))
    levels = [level_of[sample] for sample in samples]
    treatment, reference = sides(options) or tuple(numbers)[:2]
    if options.test == "any":
        given = options.reference or next(iter(numbers))
        reference = level_named(sheet, options.condition, list(numbers), "reference", given)
    named = options.condition, reference, treatment
    contrast = Contrast(samples, *named, levels, terms, arms, numbers, options.test)
    refuse_untestable(pooling(contrast).contrast if subjects else contrast, sheet.name)
    return contrast


def selection(contrast: Contrast, sheet: Sheet) -> Selection:
    """What to read: the compared samples, and those of other groups if the table has them."""
    samples, compared = np.array(contrast.samples, dtype=object), contrast.design().compared
    needed, welcome = samples[compared].tolist(), samples[~compared].tolist()
    return Selection(needed=needed, welcome=welcome, listed=sorted(sheet.ids))


def among(contrast: Contrast, present: Container[str]) -> Contrast:
    """The contrast with only those samples of other groups that are `present`, and replicated."""
    design = contrast.design()
    others = {
        at: design.cells[at] for at, sample in enumerate(contrast.samples) if sample in present
    }
    kept = design.compared
    kept[_replicated(others)] = True
    return contrast.take(np.flatnonzero(kept))


def contrast_notes(contrast: Contrast, sheet: Sheet, options: Options) -> list[str]:
    """On the sheet, and on the samples of other levels."""
    pair, level_of = contrast.numbers, sheet.column(options.condition)
    others = {s: level_of[s] for s in sorted(sheet.ids) if level_of[s] not in pair}
    notes = [*sheet.notes, *_other_groups(others, contrast, options)]
    if contrast.design().has_two_groups and not (
        contrast.terms or options.sum_by or options.subject
    ):  # summed rows need not agree in other columns
        notes += _unused_pairs(sheet, {s: level_of[s] for s in sheet.ids if s not in others})
    return notes


def _replicated(cells: Mapping[T, object]) -> list[T]:
    sizes = Counter(cells.values())
    return [sample for sample, cell in cells.items() if sizes[cell] > 1]


def _numbers(sheet: Sheet, level_of: dict[str, str], options: Options) -> dict[str, float]:
    """`Contrast.numbers`; of two levels, the treatment comes first."""
    column, levels = options.condition, sorted(set(level_of.values()))
    if options.weights:
        named = options.weights.items()
        return {level_named(sheet, column, levels, "weight", level): w for level, w in named}
    if options.test == "any":
        if len(levels) < 2:
            raise InputError(
                f"{sheet.name}: two groups are needed, but every sample is {levels[0]!r}."
            )
        refuse_respellings(sheet, column, levels)
        return {level: float(at) for at, level in enumerate(natural_order(levels))}
    if options.test != "slope":
        reference, treatment = _two_levels(sheet, level_of, options)
        return {treatment: 1.0, reference: -1.0}
    values = measurements(sheet, column, level_of)
    if values is None or len(set(values)) < 2:
        raise InputError(
            f"{sheet.name}: a slope needs at least two different numbers in one unit, but "
            f"{known_levels(column, levels)}. Write a number for each, such as 0 for no dose."
        )
    return dict(zip(level_of.values(), values, strict=True))


def _two_levels(sheet: Sheet, level_of: dict[str, str], options: Options) -> tuple[str, str]:
    sizes, column = Counter(level_of.values()), options.condition
    levels = sorted(sizes)
    reference = level_named(sheet, column, levels, "reference", options.reference)
    others = [other for other in levels if other != reference]
    if not others:
        raise InputError(f"{sheet.name}: two groups are needed, but every sample is {reference!r}.")
    if options.treatment is None and len(others) > 1 and all(map(QUANTITY.fullmatch, levels)):
        raise InputError(
            f"{sheet.name}: {known_levels(column, levels)}. To follow the values along these "
            "numbers, set test to slope, or to any; to compare two of them, set treatment."
        )
    implied = options.treatment is None and len(others) == 1
    treatment = (
        others[0] if implied else level_named(sheet, column, levels, "treatment", options.treatment)
    )
    if treatment == reference:
        raise InputError(
            f"{sheet.name}: reference and treatment are both {reference!r}; "
            f"{known_levels(column, levels)}."
        )
    lone_allowed = METHODS[options.method].any_design
    for sample, level in level_of.items():
        if level in (reference, treatment) and sizes[level] < 2 and not lone_allowed:
            raise InputError(
                f"{sheet.name}: level {level!r} has only the sample {sample!r}; each group needs "
                f"at least 2 replicates under method {options.method}."
            )
    return reference, treatment


def _arms(sheet: Sheet, compared: list[str], options: Options) -> list[str]:
    """The interaction's reference level, and then the others; none without an interaction."""
    if (column := options.interaction) is None:
        return []
    levels = sorted(set(sheet.filled(column, compared)))
    several = options.test == "any" and len(levels) > 1
    if len(levels) != 2:
        refuse_respellings(sheet, column, levels)
    if len(levels) != 2 and not several:
        advice = " Choose two of them with `subset`." if len(levels) > 2 else ""
        raise InputError(
            f"{sheet.name}: an interaction needs two levels, but among the compared samples "
            f"{known_levels(column, levels)}.{advice}"
        )
    levels = natural_order(levels)
    given = options.interaction_reference or (levels[0] if several else None)
    first = level_named(sheet, column, levels, "interaction_reference", given)
    return sorted(levels, key=lambda level: level != first)


def _unused_pairs(sheet: Sheet, level_of: dict[str, str]) -> list[str]:
    """A note on the first column in which each value marks one sample of either compared group."""
    for title in sheet.titles:
        if title and len(columns_named(title, sheet.titles)) == 1 and not NUMBERING.search(title):
            cells = sheet.column(title)
            marks = {(cells[sample], level) for sample, level in level_of.items() if cells[sample]}
            if len(marks) == len(level_of) == 2 * len(dict(marks)) > 2:
                return [
                    f"Column {listing([title])} pairs the samples of the two groups. If each pair "
                    "shares a donor, cell line or batch, set block to it: that usually finds more."
                ]
    return []


def _other_groups(others: dict[str, str], contrast: Contrast, options: Options) -> list[str]:
    """What became of the samples of the other levels."""
    shared = others.keys() & set(contrast.samples)
    notes, unused = [], [sample for sample in others if sample not in shared]
    if shared:
        notes.append(
            f"The {len(shared)} samples of other levels are not compared, but help to filter, "
            "normalise and estimate variances; to leave them out, set other_groups to ignore."
        )
    if unused and options.other_groups == "share":
        notes.append(
            "These samples of other levels are not used, for want of a replicate, of some values "
            f"or of an entry in the sheet: {listing(unused)}."
        )
    elif unused:
        notes.append(
            f"Samples of other levels are not used: {listing(sorted(set(others.values())))}."
        )
    used = set(map(folded, contrast.numbers))
    if alike := sorted({level for level in others.values() if folded(level).rstrip(".") in used}):
        notes.append(f"Check the sheet for a typing error: {listing(alike)} is a level of its own.")
    return notes
