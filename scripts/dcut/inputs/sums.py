"""`sum_by`: lanes or cells become the samples that they are parts of."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.names import columns_named, listing, loosely
from dcut.inputs.sheet import Sheet
from dcut.inputs.table import Table
from dcut.options import Options


@dataclass(frozen=True, kw_only=True)
class SummedSheet(Sheet):
    """One row for each sum of rows of `rows`. A column can be used if each sum agrees on it."""

    rows: Sheet
    members: dict[str, list[str]]

    def column(self, title: str) -> dict[str, str]:
        cells = self.rows.column(title)
        for sample in self.ids:
            if len(values := {cells[part] for part in self.members[sample]}) > 1:
                raise InputError(
                    f"{self.name}: the rows that sum_by joins into {sample!r} differ in column "
                    f"{title!r} ({listing(sorted(values), 3)}), and one sample has only one value."
                )
        return {sample: cells[self.members[sample][0]] for sample in self.ids}

    def unsummed(self) -> Sheet:
        return self.rows

    def parts(self, sample: str) -> list[str]:
        return self.members[sample]


def summed_sheet(sheet: Sheet, sum_by: str, options: Options) -> SummedSheet:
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
    sizes = sorted({len(parts) for parts in members.values()})
    each = f"{sizes[0]:,}" if len(sizes) == 1 else f"{sizes[0]:,} to {sizes[-1]:,}"
    note = (
        f"The {len(sheet.ids):,} rows of the sample sheet are summed by {sum_by!r} into "
        f"{len(members):,} samples, of {each} each."
    )
    return SummedSheet(
        name=sheet.name,
        ids=list(members),
        titles=sheet.titles,
        columns=[],
        folder=sheet.folder,
        separator=sheet.separator,
        notes=[*sheet.notes, note],
        rows=sheet,
        members=dict(members),
    )


def summed_table(table: Table, parts: dict[str, list[str]]) -> Table:
    """One column for each sample of `parts`."""
    position = {part: column for column, part in enumerate(table.samples)}
    sums = [
        table.values[:, sorted(position[part] for part in each)].sum(axis=1)
        for each in parts.values()
    ]
    return replace(table, samples=list(parts), values=np.column_stack(sums))
