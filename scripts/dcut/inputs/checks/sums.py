"""`sum_by` and `min_cells`: which rows of a sheet are the lanes or cells of one sample."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import compress
from statistics import median

from dcut.errors import InputError, TooFewError
from dcut.inputs import limits
from dcut.inputs.names import columns_named, listing, loosely
from dcut.inputs.sheet import Sheet
from dcut.options import Options

MIN_CELLS = 10
MOST_LANES = 32  # four flow cells of eight
CELL_BARCODE = re.compile(r"[ACGT]{14}")  # longer than a library's index


def fewest_rows(sheet: Sheet, sum_by: str) -> int:
    """The default of `min_cells`. It takes the whole sheet, since a rare type has as few cells as
    a library has lanes."""
    sizes = Counter(sheet.column(sum_by).values()).values()
    barcoded = max(sizes) >= MIN_CELLS and all(map(CELL_BARCODE.search, sheet.row_ids))
    return MIN_CELLS if barcoded or median(sizes) > MOST_LANES else 1


def summed(sheet: Sheet, sum_by: str, fewest: int, options: Options) -> Sheet:
    """Join the rows with equal values of `sum_by`; if that is a block, each of its groups apart."""
    names = sheet.filled(sum_by, sheet.ids)
    levels = sheet.filled(options.condition, sheet.ids)
    found: dict[str, set[str]] = defaultdict(set)
    for name, level in set(zip(names, levels, strict=True)):
        found[name].add(level)
    spellings: dict[str, str] = {}
    for name in sorted(found):
        if (other := spellings.setdefault(loosely(name), name)) != name:
            raise InputError(
                f"{sheet.name}: column {sum_by!r} has both {other!r} and {name!r}; spell them "
                "alike if they are one sample, or else make them differ more."
            )
    if mixed := sorted(name for name in found if len(found[name]) > 1):
        if not columns_named(sum_by, sheet.titles_in(options.block)):
            raise InputError(
                f"{sheet.name}: sum_by would add up different groups, since {mixed[0]!r} in column "
                f"{sum_by!r} has the levels {listing(sorted(found[mixed[0]]), 3)} of "
                f"{options.condition!r}. If the groups are paired, also set block to {sum_by!r}; "
                "else name a column with one value for each sample."
            )
        names = [f"{name} ({level})" for name, level in zip(names, levels, strict=True)]

    members: dict[str, list[str]] = defaultdict(list)
    for name, part in zip(names, sheet.ids, strict=True):
        members[name].append(part)
    if len(members) > limits.MAX_SAMPLES:
        raise InputError(
            f"{sheet.name}: column {sum_by!r} leaves more than the limit of "
            f"{limits.MAX_SAMPLES:,} samples."
        )
    if small := sorted(name for name in members if len(members[name]) < fewest):
        kept = [len(members[name]) >= fewest for name in names]
        _refuse_lost_groups(sheet.name, set(levels), set(compress(levels, kept)), fewest, options)
        note = f"Sums of fewer than {fewest:,} cells are left out (min_cells): {listing(small)}."
        sheet = sheet.only(kept, note)
        members = {name: parts for name, parts in members.items() if len(parts) >= fewest}
    sizes = sorted({len(parts) for parts in members.values()})
    each = f"{sizes[0]:,}" if len(sizes) == 1 else f"{sizes[0]:,} to {sizes[-1]:,}"
    note = (
        f"The {len(sheet.ids):,} rows of the sample sheet are summed by {sum_by!r} into "
        f"{len(members):,} samples, of {each} each."
    )
    return replace(sheet, parts=dict(members), notes=[*sheet.notes, note])


def _refuse_lost_groups(
    source: str, before: set[str], after: set[str], fewest: int, options: Options
) -> None:
    """Without a `treatment`, the loss of any group could change which one is meant."""
    asked = {options.reference, options.treatment} if options.treatment else before
    lost = sorted((before - after) & set(options.weights or asked))
    if not after or (lost and options.test == "difference"):
        raise TooFewError(
            f"{source}: no sample of {listing(lost or sorted(before))} has {fewest:,} cells; "
            "to use smaller sums, lower min_cells."
        )
