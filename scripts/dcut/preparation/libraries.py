"""Samples that are no replicates: copies, lanes of one library, and failed libraries.

Values are features × samples, before filtering. None of this looks at the design.
"""

from collections import defaultdict

import numpy as np

from dcut.errors import InputError
from dcut.inputs.checks.sums import MOST_LANES
from dcut.inputs.names import listing
from dcut.inputs.sheet import Sheet
from dcut.inputs.table import Table, Texts
from dcut.options import Options
from dcut.preparation.similarity import distances
from dcut.runtime.arrays import Bools, Floats

FEWEST_DISTINCT = 10  # columns with fewer different values can be equal by chance

FAILED_DEPTH = 1 / 10
FAILED_ZEROS = 1 / 3
WELL_MEASURED = 10
FEW_CELLS = 1 / 5

COMPARED = 1000
FEWEST_COMPARED = 50
MOST_PAIRED = 2000  # samples; more are cells, whose pairs would take gigabytes
DEEP = 100  # reads; from here a biological variation of 10% doubles the variance
LANE_VARIANCE = 2  # times that of counting; SEQC's lanes have 1, and cultures of yeast 4 or more
COPY_VARIANCE = 0.25
COPY_DISTANCE = 0.1
SETS_SHOWN = 8


def check_libraries(table: Table, options: Options) -> Table:
    """Refuse copied samples and failed libraries, and add a note on near-copies."""
    names, counts = np.array(table.samples, dtype=object), options.data_type == "counts"
    if copies := identical(table.values):
        raise InputError(
            f"{table.source}: these samples have identical values, so one is a copy and no "
            f"replicate: {_sets(names, copies)}. Restore its own values, or take it out of the "
            "sample sheet."
        )
    if counts and options.normalization != "none" and (shallow := failed(table.values)).any():
        totals = table.values.sum(axis=0)
        raise InputError(
            f"{table.source}: sample {listing(names[shallow])} is too shallow to normalise, with "
            f"{totals[shallow].max():,.0f} reads at most where the others have about "
            f"{np.median(totals[~shallow]):,.0f}; it would distort every result. Take it out of "
            "the sample sheet, or sequence it again and add the runs with sum_by."
        )
    close = like_lanes(table.values) if counts else nearly_equal(table.values)
    if not close.any():
        return table
    from scipy.sparse.csgraph import connected_components  # slow to import, and seldom needed

    components = connected_components(close, directed=False)[1]
    sets = [np.flatnonzero(components == number).tolist() for number in np.unique(components)]
    named = _sets(names, [members for members in sets if len(members) > 1])
    if counts:
        return table.noting(
            f"These samples differ by little more than counting noise, like lanes of one library: "
            f"{named}. If they are, set sum_by to a column that names the library: as replicates "
            "they give too many calls."
        )
    return table.noting(
        f"These samples are nearly copies of each other: {named}. If they are measurements of one "
        "specimen, keep one or average them: as replicates they give too many calls."
    )


def cells_needed(sheet: Sheet, table: Table, options: Options) -> int | None:
    """The `min_cells` that leaves out the sums which have failed only for want of cells, if any.

    Ten cells beside a thousand are such a sum.
    """
    if not sheet.parts or options.normalization == "none":
        return None
    cells = np.array([len(sheet.parts[sample]) for sample in table.samples])
    typical = np.median(cells[cells >= np.median(cells)])
    few = cells[failed(table.values) & (cells < FEW_CELLS * typical)]
    return int(few.max()) + 1 if len(few) and typical > MOST_LANES else None


def identical(values: Floats) -> list[list[int]]:
    """The sets of equal columns."""
    alike = defaultdict(list)
    for sample, column in enumerate(values.T):
        alike[hash((np.nan_to_num(column, nan=np.inf) + 0.0).tobytes())].append(sample)
    return [
        members
        for members in alike.values()
        if len(members) > 1 and len(np.unique(values[:, members[0]])) >= FEWEST_DISTINCT
    ]


def failed(counts: Floats) -> Bools:
    """Libraries with under a tenth of the reads of the deeper half, which also lack a third of the
    features that have 10 reads there. A median of ratios then rests on the few that they have."""
    totals = counts.sum(axis=0)
    deeper = totals >= np.median(totals)
    shallow: Bools = totals < FAILED_DEPTH * np.median(totals[deeper])
    if shallow.any():
        measured = np.median(counts[:, deeper], axis=1) >= WELL_MEASURED
        shallow &= (counts[measured] == 0).sum(axis=0) > FAILED_ZEROS * measured.sum()
    return shallow


def like_lanes(counts: Floats) -> Bools:
    """Pairs of samples whose 1,000 most abundant features differ about as Poisson counts do.

    Twice the root of a count's share has the variance 1 / total. Without enough reads, biological
    variation is lost in that, and only pairs far below it can be named.
    """
    top = counts[np.argsort(-counts.sum(axis=1), kind="stable")[:COMPARED]]
    top = top[top.any(axis=1)]
    if len(top) < FEWEST_COMPARED or counts.shape[1] > MOST_PAIRED:
        return np.zeros((1, 1), dtype=bool)
    totals = np.maximum(top.sum(axis=0), 1)
    ratios = distances(2 * np.sqrt(top / totals)) ** 2 / np.add.outer(1 / totals, 1 / totals)
    medians = np.median(top, axis=0)
    depths = np.minimum.outer(medians, medians)
    limits = np.where(depths >= DEEP, LANE_VARIANCE, COPY_VARIANCE)
    close: Bools = np.triu((ratios < limits) & (depths > 0), 1)
    return close


def nearly_equal(values: Floats) -> Bools:
    """Pairs of samples a tenth as far apart as a typical sample and its second nearest one."""
    complete = np.flatnonzero(np.ptp(values, axis=1) > 0)  # neither constant nor with gaps
    if len(complete) < FEWEST_COMPARED:
        return np.zeros((1, 1), dtype=bool)
    ranked = complete[np.argsort(-values.mean(axis=1)[complete], kind="stable")]
    some = values[ranked[:: max(1, len(ranked) // COMPARED)]]
    between = distances(some / some.std(axis=1, keepdims=True))
    # Column 0 is the sample itself. A group of two has only the nearest.
    typical = np.median(np.sort(between, axis=1)[:, 2 if len(between) > 5 else 1])
    close: Bools = np.triu(between < COPY_DISTANCE * typical, 1)
    return close


def _sets(names: Texts, sets: list[list[int]]) -> str:
    rest = f"; and {len(sets) - SETS_SHOWN} more sets" if len(sets) > SETS_SHOWN else ""
    return "; ".join(listing(names[members]) for members in sets[:SETS_SHOWN]) + rest
