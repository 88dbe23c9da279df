"""The samples of one contrast, and its design."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

import numpy as np

from dcut.design import Design
from dcut.errors import InputError
from dcut.inputs.names import columns_named, folded, listing
from dcut.inputs.sheet import Selection, Sheet
from dcut.method_registry import METHODS
from dcut.options import Options
from dcut.preparation.model import Model, check_model
from dcut.preparation.support import refuse_unsupported
from dcut.preparation.terms import (
    UNKNOWN,
    Term,
    block_term,
    covariate_term,
    known_levels,
    level_named,
    refuse_respellings,
)

NUMBERING = re.compile(r"replic|(^|bio|[\W_])rep(l?$|[\W_\d]|n[oru]|id)", re.IGNORECASE)
"""The title of a column that only counts the replicates within each group."""


@dataclass(frozen=True, kw_only=True)
class Contrast:
    """`samples` take part, in sorted order, and are those of the `model` and its `design`."""

    samples: list[str]
    model: Model
    design: Design
    notes: list[str]

    def selection(self, sheet: Sheet) -> Selection:
        """What to read: the compared samples, and those of other groups if the table has them."""
        samples, compared = np.array(self.samples, dtype=object), self.design.compared
        needed, welcome = samples[compared].tolist(), samples[~compared].tolist()
        return Selection(needed=needed, welcome=welcome, listed=sorted(sheet.ids))

    def summary(self) -> dict[str, Any]:
        """The model, with each sample's values, in JSON's types."""
        model = self.model
        return {
            "formula": model.formula(),
            "description": model.description(),
            "residual_df": self.design.residual_df(),
            "permuted_within": [t.name for t in (model.main_block(), model.interaction()) if t],
            "groups": dict(zip(self.samples, model.levels, strict=True)),
            "terms": [
                {
                    "column": name,
                    "kind": kind,
                    "values": dict(zip(self.samples, values, strict=True)),
                }
                for name, kind, values in model.terms
            ],
        }


def choose_contrast(
    sheet: Sheet, options: Options, present: Container[str] | None = None
) -> Contrast:
    """Pick the contrast's samples, and refuse a design that cannot be tested.

    Once the table has been read, `present` are its samples without a missing value.
    """
    blocks, covariates = map(sheet.titles_in, (options.block, options.covariates))
    refuse_unsupported(options, len(blocks))
    listed = sorted(sheet.ids)
    level_of = dict(zip(listed, sheet.filled(options.condition, listed), strict=True))
    reference, treatment = _two_levels(sheet, level_of, options)
    compared = [sample for sample in listed if level_of[sample] in (reference, treatment)]
    arms = _arms(sheet, compared, options)

    others = {
        sample: level_of[sample]
        for sample in listed
        if level_of[sample] not in (reference, treatment)
    }
    usable = set(others) if options.other_groups == "share" else set()
    usable = {sample for sample in usable if present is None or sample in present}
    for names, unknown in ((blocks, {""}), (covariates, UNKNOWN)):
        for name in names:
            usable -= {sample for sample, cell in sheet.column(name).items() if cell in unknown}
    arm_of = sheet.column(options.interaction) if options.interaction else {}
    cells = {s: (others[s], arm_of.get(s)) for s in usable if not arms or arm_of[s] in arms}
    sizes = Counter(cells.values())
    shared = {sample for sample, cell in cells.items() if sizes[cell] > 1}

    samples = sorted([*compared, *shared])
    terms = [block_term(sheet, name, samples) for name in blocks]
    terms += [covariate_term(sheet, name, samples) for name in covariates]
    if options.interaction:
        terms.append(Term(options.interaction, "interaction", [arm_of[s] for s in samples]))
    levels = [level_of[sample] for sample in samples]
    model = Model(options.condition, reference, treatment, levels, terms, arms)
    notes = [*sheet.notes, *_other_groups(others, shared, model, options)]
    notes += check_model(model, sheet.name)
    if not terms and not options.sum_by:  # the columns of summed rows need not have one value
        notes += _unused_pairs(sheet, {sample: level_of[sample] for sample in compared})
    return Contrast(samples=samples, model=model, design=model.design(), notes=notes)


def _two_levels(sheet: Sheet, level_of: dict[str, str], options: Options) -> tuple[str, str]:
    sizes, column = Counter(level_of.values()), options.condition
    levels = sorted(sizes)
    reference = level_named(sheet, column, levels, "reference", options.reference)
    others = [other for other in levels if other != reference]
    if not others:
        raise InputError(f"{sheet.name}: two groups are needed, but every sample is {reference!r}.")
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
    """The interaction's reference level and its other one; none without an interaction."""
    if (column := options.interaction) is None:
        return []
    levels = sorted(set(sheet.filled(column, compared)))
    if len(levels) != 2:
        refuse_respellings(sheet, column, levels)
        advice = " Choose two of them with `subset`." if len(levels) > 2 else ""
        raise InputError(
            f"{sheet.name}: an interaction needs two levels, but among the compared samples "
            f"{known_levels(column, levels)}.{advice}"
        )
    first = level_named(
        sheet, column, levels, "interaction_reference", options.interaction_reference
    )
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


def _other_groups(
    others: dict[str, str], shared: set[str], model: Model, options: Options
) -> list[str]:
    """What became of the samples of the other levels."""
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
    used = {folded(model.reference), folded(model.treatment)}
    if alike := sorted({level for level in others.values() if folded(level).rstrip(".") in used}):
        notes.append(f"Check the sheet for a typing error: {listing(alike)} is a level of its own.")
    return notes
