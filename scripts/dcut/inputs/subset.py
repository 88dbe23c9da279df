"""`subset`: only some rows of the sheet take part."""

from collections import Counter
from dataclasses import replace

import numpy as np

from dcut.errors import InputError
from dcut.inputs.names import folded, listing, loosely
from dcut.inputs.sheet import Sheet

LEVELS_SHOWN = 20


def subset_sheet(sheet: Sheet, subset: dict[str, list[str]]) -> Sheet:
    """The rows that have, in every column of `subset`, one of its levels."""
    keep, conditions = np.ones(len(sheet.ids), dtype=bool), []
    for title, given in subset.items():
        cells = sheet.column(title).values()
        sizes = Counter(filter(None, cells))
        known = sorted(sizes)
        # The flag's text is split at commas, but some levels have one.
        typed = [",".join(given)] if ",".join(given) in known else given
        levels = {_level(sheet.name, title, level.strip(), known) for level in typed}
        alike = set(map(loosely, levels))
        if slips := [x for x in known if x not in levels and sizes[x] == 1 and loosely(x) in alike]:
            raise InputError(
                f"{sheet.name}: subset would leave out the one row with {slips[0]!r} in column "
                f"{title!r}, which looks like a typing error; correct it, or remove the row."
            )
        keep &= np.array([cell in levels for cell in cells])
        conditions.append(f"{title!r} is {' or '.join(map(repr, sorted(levels)))}")
    where = " and ".join(conditions)
    if not keep.any():
        raise InputError(f"{sheet.name}: subset leaves no sample, since in none of them {where}.")
    note = f"Of the sheet's {len(keep):,} rows, only the {keep.sum():,} where {where} take part."
    return replace(sheet.take(keep), notes=[*sheet.notes, note])


def _level(sheet: str, title: str, given: str, known: list[str]) -> str:
    """The level as it is spelled in the sheet: 1.0 finds '1', and YAML's True finds 'TRUE'."""
    alike = [level for level in known if folded(level) == folded(given.removesuffix(".0"))]
    if given not in known and len(alike) != 1:
        raise InputError(
            f"{sheet}: subset names {given!r}, but column {title!r} has the levels "
            f"{listing(known, LEVELS_SHOWN)}."
        )
    return given if given in known else alike[0]
