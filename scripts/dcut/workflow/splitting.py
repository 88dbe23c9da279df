"""`split_by`: each contrast becomes one for each level of a column, judged by the sheet alone."""

import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from dcut.errors import InputError, TooFewError
from dcut.inputs.checks.samples import subset_of
from dcut.inputs.names import columns_named, listing
from dcut.inputs.parsing.sheets import sheet_grid
from dcut.inputs.reading import with_sheet
from dcut.inputs.reuse import tables_read_once
from dcut.inputs.sheet import Sheet
from dcut.options import Options
from dcut.preparation.choosing import choose_contrast
from dcut.preparation.subjects import INDEPENDENT, pooling
from dcut.preparation.terms import refuse_respellings
from dcut.workflow.naming import UNNAMED, by_name, default_name, level_name
from dcut.workflow.store import save

MOST_LEVELS = 500
FEWEST_REPLICATES = 2

Levels = dict[str, tuple[str, dict[str, list[str]]]]
"""By the name of its folder: the contrast that was asked for, and the subset of one level."""

logger = logging.getLogger(__name__)


def split_sheet(
    counts: str | None, samples: str, asked: Mapping[str, Options], column: str, out: Path
) -> tuple[Levels, list[str]]:
    """The levels that can be analysed, and notes on those that cannot."""
    levels: Levels = {}
    named, skipped = [], []
    for position, (given, whole) in enumerate(asked.items(), 1):
        sheet, title, sizes = _levels(samples, column, whole)
        label = position if given.startswith(UNNAMED) else given
        where = f" in contrast {label}" * (len(asked) > 1)
        if empty := sizes.pop("", 0):
            skipped.append(f"Rows without a level of {title!r} are skipped ({empty:,}).")
        rest = {
            key: x for key, x in (whole.subset or {}).items() if not columns_named(key, [title])
        }
        causes = {}
        for level in sorted(sizes):
            options = replace(whole, subset=(subset := {**rest, title: [level]}))
            try:
                treatment = with_sheet(counts, samples, options, partial(_treatment, options))
            except TooFewError as error:
                causes[level] = str(error).removeprefix(sheet).lstrip(": ")
                continue
            name = level_name(given, title, level)
            if given.startswith(UNNAMED):
                name = default_name(replace(options, treatment=treatment), samples, counts, out)
            named.append((name, options))
            levels[name] = given, subset
        if len(causes) == len(sizes):
            largest = max(sizes, key=sizes.__getitem__)
            raise InputError(
                f"{sheet}: no level of {title!r} can be analysed{where}. In the largest, "
                f"{largest!r}: {causes[largest]}"
            )
        skipped += [f"Level {x!r} of {title!r} is skipped{where}: {causes[x]}" for x in causes]
    by_name(named)
    return levels, list(dict.fromkeys(skipped))


def save_levels(given: Any, target: Path) -> None:
    """The same as a job, with its rule's parameters."""
    asked = {name: Options(**options) for name, options in given.asked.items()}
    with tables_read_once():
        found = split_sheet(given.counts, given.samples, asked, given.column, Path(given.out))
    for note in found[1]:
        logger.warning("%s", note)
    save(target, levels=found[0], skipped=found[1])


def _levels(samples: str, column: str, options: Options) -> tuple[str, str, Counter[str]]:
    """The sheet's name, its spelling of the column, and each level's rows within any `subset`."""
    grid = sheet_grid(samples, options.condition, options)
    sheet = Sheet(**vars(grid), row_ids=list(map(str, range(len(grid.cells)))))
    sheet = subset_of(sheet, options.subset) if options.subset else sheet
    sizes = Counter(sheet.column(column).values())
    title = sheet.titles[columns_named(column, sheet.titles)[0]]
    if columns_named(options.condition, [title]):
        raise InputError(f"Option `split_by` names {title!r}, whose levels are to be compared.")
    if not any(sizes) or len(sizes) > MOST_LEVELS:
        raise InputError(
            f"{sheet.name}: split_by takes 1 to {MOST_LEVELS} levels, but column {title!r} has "
            f"{len(sizes.keys() - {''}):,}."
        )
    refuse_respellings(sheet, title, sorted(sizes))
    return sheet.name, title, sizes


def _treatment(options: Options, sheet: Sheet) -> str:
    """The treatment of one level's contrast, if it has replicates and a model that can be fitted.

    A group of one is analysed when the user asks for it, but not as one of many levels.
    """
    groups = Counter(sheet.filled(options.condition, sheet.ids))
    try:
        contrast = choose_contrast(sheet, options)
    except InputError as error:
        has = ", ".join(f"{size} of {listing([level])}" for level, size in groups.most_common(8))
        cause = str(error).removeprefix(sheet.name).lstrip(": ")
        raise TooFewError(f"with its samples ({has}), {cause}") from error
    if options.subject not in (None, INDEPENDENT):
        groups = Counter(pooling(contrast).contrast.levels)
    for level in contrast.numbers if options.test == "difference" else ():
        if groups[level] < FEWEST_REPLICATES:
            raise TooFewError(
                f"{level!r} has only one sample{' with enough cells' * bool(sheet.parts)}, and "
                "each group needs two."
            )
    return contrast.treatment
