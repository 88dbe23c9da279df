"""Every number of the report that the table and the summary do not hold."""

from typing import Any

import numpy as np

from dcut.arrays import Ints
from dcut.attributes.table import AttributeTable
from dcut.discovery.outcome import Discovery
from dcut.options import Options
from dcut.preparation.labellings import Labellings
from dcut.preparation.study import Study
from dcut.report.comparisons import alone, called_from, plain_tools
from dcut.report.findings import Diagnostics, Findings, assumed_broad
from dcut.report.numbers.geometry import Cutoff, Plane, Rule, permuted
from dcut.report.numbers.lists import calls_by_target, ranking
from dcut.report.sample_checks import check_samples
from dcut.results import Result

HEAT_FEATURES = 40
TARGETS = 200
PERMUTED_SCORES = 15_000_000  # how many the plots go through, in at least 10 labellings


def diagnose(
    result: Result,
    study: Study,
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    discovery: Discovery,
    options: Options,
) -> Findings:
    """Add the diagnostics to a result, given all that it was made from."""
    tables = {name: tables[name] for name in result.summary["attributes"]}
    experiment, names = study.experiment, list(tables)
    order = ranking(discovery.padj, discovery.score, discovery.calls)
    scored = np.flatnonzero(~np.isnan(discovery.score))
    calls = int(np.count_nonzero(discovery.calls))
    top = order[: min(HEAT_FEATURES, calls or len(order))]
    top = top[np.argsort(-np.nan_to_num(np.sign(discovery.score[top])), kind="stable")]

    widest = min(max(0.2, 2 * options.fdr), 1)
    targets = np.union1d(np.linspace(0, widest, TARGETS + 1), options.fdr)
    plain = {tool: padj[order] for tool, padj in plain_tools(experiment, tables).items()}
    runs = alone(experiment, labellings, tables, discovery, options)
    curves = {name: calls_by_target(called_from(runs[name], options), targets) for name in runs}
    narrow = [name for name in runs if not assumed_broad(runs[name].details)]

    count = len(labellings.rows)
    best_alone = sorted(curves, key=lambda name: -curves[name].sum())
    rule = _rule(discovery, experiment.keys, count, options)
    plane = Plane(rule, [names.index(name) for name in best_alone])
    rows = [table.rows for table in tables.values()]
    # The last ones, since those are the labellings with which bei2016 sets its cutoffs.
    used = min(count - 1, options.permutations or 0, max(10, PERMUTED_SCORES // len(order)))
    null = permuted(plane, rows, range(count - used, count), scored)
    observed = plane.place(rows, 0, order)
    found = Diagnostics(
        ranked=study.tested[order],
        heat_rows=study.tested[top],
        log_ratio=study.log_ratio,
        samples=check_samples(study, top),
        lead=names[plane.lead],
        others=[names[other] for other in plane.others],
        position=np.where(np.isnan(discovery.score[order]), np.nan, [observed.x, observed.y]),
        lines=plane.lines(),
        permuted=null,
        cloud_rows=study.tested[null.cloud_features],
        targets=targets,
        combined=calls_by_target(called_from(discovery, options), targets),
        alone=curves,
        narrow_alone=narrow if assumed_broad(discovery.details) else [],
        plain=plain,
        plain_calls={tool: calls_by_target(padj, targets) for tool, padj in plain.items()},
    )
    summary = _summary(found, options.fdr, calls)
    return Findings(result.table, {**result.summary, "diagnostics": summary}, found)


def _summary(found: Diagnostics, fdr: float, calls: int) -> dict[str, Any]:
    target = np.searchsorted(found.targets, fdr)
    plain = {}
    for tool, padj in found.plain.items():
        both, other = (int(np.count_nonzero(part <= fdr)) for part in np.split(padj, [calls]))
        plain[tool] = {"both": both, "only_dcut": calls - both, "only_tool": other}
    return {
        "suspect_samples": found.samples.suspects(),
        "calls_alone": {name: int(curve[target]) for name, curve in found.alone.items()},
        "plain_tools": plain,
    }


def _rule(discovery: Discovery, keys: Ints, labellings: int, options: Options) -> Rule:
    """What the method learned, in the one form that fits all three."""
    if options.method == "bei2016":
        sides = [discovery.details[side] for side in ("up", "down")]
        weights = np.array([list(side["weights"].values()) for side in sides])
        return Rule(
            weights=weights,
            gains=np.ones(2),
            parts=None,
            factors=np.ones((weights.shape[1], labellings)),
            cutoffs=[
                Cutoff(part, 1 - 2 * part, side["cutoff"])
                for part, side in enumerate(sides)
                if side["cutoff"] is not None
            ],
        )
    learned = discovery.combination
    weights = learned.weights if learned else np.ones((1, 1))
    called = np.abs(discovery.score[discovery.calls != 0])
    directions = (1, -1) if len(called) else ()
    return Rule(
        weights=weights,
        gains=learned.gains if learned else np.ones(1),
        parts=keys % len(weights),
        factors=learned.factors if learned else np.ones((1, labellings)),
        cutoffs=[
            Cutoff(part, direction, direction * called.min())
            for part in range(len(weights))
            for direction in directions
        ],
    )
