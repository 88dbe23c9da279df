"""Method `bei2016`: Discriminant-Cut as published.

What the paper leaves open is settled thus:

- In balanced groups each labelling also counts with its groups swapped, which negates its scores.
- A feature with an attribute that is undefined on the true labels is left out of every count. On
  permuted labels, an undefined attribute counts as 0.
- A feature is judged only in the direction in which it scores higher, so none is called both ways.
- Among tied weights, the lowest on the first attribute wins.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dcut.attributes.table import AttributeTable
from dcut.attributes.tool_fit import ToolFits
from dcut.discovery.boundary import DOWN, UP, Boundary, Ranking, expected_false_positives, search
from dcut.discovery.evidence import Evidence
from dcut.discovery.outcome import Cutoff, Discovery, Rule
from dcut.discovery.weights import weight_grid
from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.preparation.labellings import Labellings, draw_labellings
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.threads import thread_map

CAVEAT = (
    "The FDR of method bei2016 is the paper's estimate, which does not hold on real samples: "
    "expect more false calls than the target. See docs/bei2016.md."
)


class Side(NamedTuple):
    """One direction: the boundary that the search found, the final one, and its ranking."""

    found: Boundary
    final: Boundary
    ranking: Ranking


def plan(experiment: Experiment, options: Options) -> Labellings:
    """`permutations` labellings to search, then as many fresh ones to recalibrate."""
    assert options.permutations
    labellings = draw_labellings(experiment.design, 2 * options.permutations, options.seed)
    if not labellings.available:
        raise InputError("The groups cannot be permuted in this design: there is one labelling.")
    return labellings


def discover(
    experiment: Experiment,
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    options: Options,
    fits: ToolFits | None = None,
) -> Discovery:
    """Search a boundary for each direction, recalibrate its cutoff, and call the features."""
    ((up, down),) = _sides(labellings, tables, options, [options.fdr])
    defined, side = up.ranking.evidence.defined, _side(up, down)
    rankings = up.ranking, down.ranking
    rates = list(thread_map(lambda each: each.fdr(each.scores), rankings, options.cores or 1))
    score, pvalue, padj = np.full((3, len(defined)), np.nan)
    score[defined] = np.select(
        [side == UP, side == DOWN], [up.ranking.scores, -down.ranking.scores]
    )
    padj[defined] = np.select([side == UP, side == DOWN], rates, 1.0).clip(max=1)
    called_from = lowest_targets(padj, score)
    padj = _above_zero(padj, score, up.ranking.evidence)

    def described(boundary: Boundary) -> dict[str, Any]:
        return _describe(boundary, list(tables), options.false_positives)

    notes, permuted = [CAVEAT], len(labellings.rows) - 1
    recalibrated = _searched(labellings, options) < permuted
    if not recalibrated:
        notes.append(
            f"The cutoffs were not recalibrated: that takes {2 * (options.permutations or 0)} "
            f"permuted labellings and the design has {permuted}, which were all used in the search."
        )
    details = {
        "up": described(up.final),
        "down": described(down.final),
        "search": {"up": described(up.found), "down": described(down.found)},
        "recalibrated": recalibrated,
        "undefined": int((~defined).sum()),
    }
    finals = {UP: up.final, DOWN: down.final}
    rule = Rule(
        parts=["up", "down"],
        weights=np.array([final.weights for final in finals.values()]),
        cutoffs=[
            Cutoff(part, direction, final.cutoff)
            for part, (direction, final) in enumerate(finals.items())
            if final.cutoff is not None
        ],
    )
    return Discovery(
        score=score,
        pvalue=pvalue,
        padj=padj,
        calls=_calls(up, down),
        called_from=called_from,
        rule=rule,
        details=details,
        notes=notes,
        by_attribute=partial(_each_attribute, experiment, labellings, tables, options),
    )


def _each_attribute(
    experiment: Experiment,
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    options: Options,
) -> dict[str, Floats]:
    """The whole method again, on the same labellings, with each attribute."""
    return {
        name: discover(experiment, labellings, {name: table}, options).called_from
        for name, table in tables.items()
    }


def calls_at(
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    options: Options,
    targets: Sequence[float],
) -> list[Ints]:
    """The calls of `discover` at each target FDR, in far less time than separate runs take."""
    return [_calls(up, down) for up, down in _sides(labellings, tables, options, targets)]


def lowest_targets(rates: Floats, score: Floats) -> Floats:
    """A feature is called if the estimated FDR at its own score, or at any weaker score of its
    direction, is strictly below the target."""
    lowest = np.full(len(rates), np.nan)
    for side in (score > 0, score < 0):
        weakest_first = np.flatnonzero(side)[np.argsort(np.abs(score[side]))]
        lowest[weakest_first] = np.minimum.accumulate(rates[weakest_first])
    return np.asarray(np.nextafter(lowest, 2))


def _above_zero(rates: Floats, score: Floats, evidence: Evidence) -> Floats:
    """An estimate of 0 only says that the labellings are too few to see a false positive. It
    becomes the least that they can show: one, in all labellings, among that direction's zeros."""
    labellings = len(evidence.permuted[0]) * (1 + evidence.mirrored)
    rates = rates.copy()
    for side in (score > 0, score <= 0):
        zero = side & (rates == 0)
        rates[zero] = 1 / (labellings * max(int(zero.sum()), 1))
    return rates


def _searched(labellings: Labellings, options: Options) -> int:
    """How many permuted labellings the search uses: all, if too few are left to recalibrate."""
    assert options.permutations
    permuted = len(labellings.rows) - 1
    return options.permutations if permuted >= 2 * options.permutations else permuted


def _sides(
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    options: Options,
    targets: Sequence[float],
) -> Iterator[tuple[Side, Side]]:
    """Up and down, for each target."""
    cores, estimate = options.cores or 1, options.false_positives
    stop = 1 + _searched(labellings, options)
    evidence = _evidence(tables, slice(1, stop), labellings.mirrored)
    if not evidence.defined.any():
        raise InputError(f"No feature has a defined value of each of: {', '.join(tables)}.")
    found = search(evidence, weight_grid(len(tables), options.resolution), targets, estimate, cores)
    if stop < len(labellings.rows):
        evidence = _evidence(tables, slice(stop, None), labellings.mirrored)

    def settle(direction: int) -> list[Side]:
        rankings = (Ranking(evidence, b.weights, direction, estimate) for b in found[direction])
        return [
            Side(boundary, ranking.cut(target), ranking)
            for boundary, ranking, target in zip(found[direction], rankings, targets, strict=True)
        ]

    up, down = thread_map(settle, (UP, DOWN), cores)
    return zip(up, down, strict=True)


def _side(up: Side, down: Side) -> Ints:
    """A feature meets only the boundary on whose side it scores higher, so none is called twice."""
    return np.sign(up.ranking.scores - down.ranking.scores).astype(np.int64)


def _calls(up: Side, down: Side) -> Ints:
    defined, side = up.ranking.evidence.defined, _side(up, down)
    calls = np.zeros(len(defined), np.int64)
    for direction, (_, boundary, ranking) in ((UP, up), (DOWN, down)):
        if boundary.cutoff is not None:
            passes = ranking.scores >= direction * boundary.cutoff
            calls[defined] += direction * (passes & (side == direction))
    return calls


def _evidence(tables: dict[str, AttributeTable], part: slice, mirrored: bool) -> Evidence:
    """The observed row is taken in the precision of the others, so that ties stay ties."""
    rows = [table.rows for table in tables.values()]
    return Evidence([each[0] for each in rows], [each[part] for each in rows], mirrored)


def _describe(boundary: Boundary, names: list[str], estimate: str) -> dict[str, Any]:
    return {
        "weights": dict(zip(names, boundary.weights.tolist(), strict=True)),
        "cutoff": boundary.cutoff,
        "pi0": boundary.pi0,
        "false_positives": float(expected_false_positives(boundary.false_positives, estimate)),
        "estimated_fdr": boundary.estimated_fdr,
        "calls": boundary.calls,
    }
