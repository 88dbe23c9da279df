"""`subset`: only some rows of the sheet take part."""

from dataclasses import replace

import numpy as np

from dcut.errors import InputError
from dcut.inputs.names import folded, listing
from dcut.inputs.sheet import Sheet

LEVELS_SHOWN = 20


def subset_sheet(sheet: Sheet, subset: dict[str, list[str]]) -> Sheet:
    """The rows that have, in every column of `subset`, one of its levels."""
    keep, conditions = np.ones(len(sheet.ids), dtype=bool), []
    for title, given in subset.items():
        cells = sheet.column(title).values()
        known = sorted(set(cells) - {""})
        # The flag's text is split at commas, but some levels have one.
        typed = [",".join(given)] if ",".join(given) in known else given
        levels = {_level(sheet.name, title, level.strip(), known) for level in typed}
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
