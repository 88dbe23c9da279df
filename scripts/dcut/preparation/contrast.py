"""The samples, groups and blocks of one contrast."""

import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np

from dcut.arrays import Bools, Ints
from dcut.design import Design
from dcut.errors import InputError
from dcut.inputs.names import folded, listing
from dcut.inputs.sheet import Sheet
from dcut.options import Options

LEVELS_SHOWN = 20


@dataclass(frozen=True, kw_only=True)
class Contrast:
    """`samples` are those of the two levels and `listed` all of the sheet, both in sorted order."""

    samples: list[str]
    listed: list[str]
    design: Design
    block_names: list[str]
    reference: str
    treatment: str
    notes: list[str]


def choose_contrast(sheet: Sheet, options: Options) -> Contrast:
    """Pick the contrast's samples, and refuse a design that cannot be tested."""
    listed = sorted(sheet.ids)
    level_of = dict(zip(listed, sheet.filled(options.condition, listed), strict=True))
    sizes = Counter(level_of.values())
    reference, treatment = _two_levels(sheet.name, sorted(sizes), options)
    for level in (reference, treatment):
        if sizes[level] < 2:
            alone = next(sample for sample in listed if level_of[sample] == level)
            raise InputError(
                f"{sheet.name}: level {level!r} has only the sample {alone!r}; each group needs "
                "at least 2 replicates."
            )
    samples = [sample for sample in listed if level_of[sample] in (reference, treatment)]
    labels = np.array([level_of[sample] == treatment for sample in samples])

    notes = list(sheet.notes)
    if unused := sorted(set(sizes) - {reference, treatment}):
        notes.append(f"Samples of other levels are not used: {listing(unused)}.")
    used = {folded(reference), folded(treatment)}
    if alike := [level for level in unused if folded(level).rstrip(".") in used]:
        notes.append(f"Check the sheet for a typing error: {listing(alike)} is a level of its own.")
    blocks = np.zeros(len(samples), dtype=np.int64)
    if options.block is not None:
        blocks, remarks = _blocks(sheet, samples, labels, options.block, options.condition)
        notes += remarks
    return Contrast(
        samples=samples,
        listed=listed,
        design=Design.of(labels, blocks),
        block_names=[] if options.block is None else list(sheet.filled(options.block, samples)),
        reference=reference,
        treatment=treatment,
        notes=notes,
    )


def _two_levels(name: str, levels: list[str], options: Options) -> tuple[str, str]:
    known = f"column {options.condition!r} has the levels {listing(levels, LEVELS_SHOWN)}"

    def level(role: str, value: object) -> str:
        if value is None:
            raise InputError(f"{name}: set {role}; {known}.")
        given = str(value).strip()
        spellings = [given, given.removesuffix(".0")]  # a DataFrame's 1.0 is the level '1'
        spellings += [unicodedata.normalize("NFC", given), unicodedata.normalize("NFD", given)]
        if given.casefold() in ("true", "false"):  # YAML does not keep their letter case
            spellings += [given.upper(), given.lower(), given.title()]
        for spelling in spellings:
            if spelling in levels:
                return spelling
        raise InputError(f"{name}: the {role} {given!r} is not a level; {known}.")

    reference = level("reference", options.reference)
    others = [other for other in levels if other != reference]
    if not others:
        raise InputError(f"{name}: two groups are needed, but every sample is {reference!r}.")
    implied = options.treatment is None and len(others) == 1
    treatment = others[0] if implied else level("treatment", options.treatment)
    if treatment == reference:
        raise InputError(f"{name}: reference and treatment are both {reference!r}; {known}.")
    return reference, treatment


def _blocks(
    sheet: Sheet, samples: list[str], labels: Bools, block: str, condition: str
) -> tuple[Ints, list[str]]:
    names, numbers = np.unique(sheet.filled(block, samples), return_inverse=True)
    sizes, treated = np.bincount(numbers), np.bincount(numbers, weights=labels)
    one_sided = (treated == 0) | (treated == sizes)
    if one_sided.all():
        raise InputError(
            f"{sheet.name}: the block {block!r} is confounded with {condition!r}: none of its "
            f"levels ({listing(names)}) has samples of both groups."
        )
    if len(samples) - len(names) < 2:
        raise InputError(
            f"{sheet.name}: the {len(names)} levels of the block {block!r} leave no replicates "
            f"among {len(samples)} samples."
        )
    notes = []
    if one_sided.any():
        notes.append(
            f"These levels of {block!r} have samples of one group only, and add nothing to the "
            f"comparison: {listing(names[one_sided])}."
        )
    return numbers.astype(np.int64), notes
