"""Every number of the report that the table and the summary do not hold."""

from typing import Any

import numpy as np
import pandas as pd

from dcut.attributes.plain import plain_test
from dcut.attributes.table import AttributeTable
from dcut.attributes.tool_fit import ToolFits
from dcut.diagnostics.findings import SMALL_PVALUE, Diagnostics, Findings
from dcut.diagnostics.geometry import Boundary, Plane, permuted
from dcut.diagnostics.lists import calls_by_target, ranking
from dcut.diagnostics.sample_checks import check_samples, roster_of
from dcut.discovery.outcome import Discovery
from dcut.discovery.plain_tools import TOOLS
from dcut.discovery.pvalues import t_test
from dcut.options import Options
from dcut.preparation.contrast import BY_LEVEL
from dcut.preparation.study import Study
from dcut.runtime.arrays import Floats, Ints

HEAT_FEATURES = 40
HELD_VALUES = 8_000_000  # over twice what a page has room for
TARGETS = 200
PERMUTED_SCORES = 15_000_000  # how many the plots go through, in at least 10 labellings


def diagnose(
    table: pd.DataFrame,
    summary: dict[str, Any],
    study: Study,
    tables: dict[str, AttributeTable],
    fits: ToolFits,
    discovery: Discovery,
    options: Options,
) -> Findings:
    """Add the diagnostics to a result, given all that it was made from."""
    order = ranking(discovery.padj, discovery.score, discovery.calls)
    calls = int(np.count_nonzero(discovery.calls))
    signs = np.sign(discovery.score[order[: min(HEAT_FEATURES, calls or len(order))]])
    heat_ranks = np.argsort(-np.nan_to_num(signs), kind="stable")
    samples, heat = check_samples(study, order[heat_ranks])
    roster = roster_of(study, others=True)

    widest = min(max(0.2, 2 * options.fdr), 1)
    targets = np.union1d(np.linspace(0, widest, TARGETS + 1), options.fdr)
    named = {tool: f"padj_{tool.lower()}" for tool in TOOLS}
    tools = {tool: table[c].to_numpy(float) for tool, c in named.items() if c in table}
    plain = {tool: p[study.tested[order]] for tool, p in tools.items() if not np.isnan(p).all()}
    runs = discovery.by_attribute() if discovery.rule and len(tables) > 1 else {}
    curves = {name: calls_by_target(padj, targets) for name, padj in runs.items()}
    test = discovery.test or plain_test(study.experiment, fits)
    found = Diagnostics(
        ranked=study.tested[order],
        heat_ranks=heat_ranks,
        heat=heat,
        roster=roster,
        values=_normalized(study, order)[:, roster.columns],
        nearest=float(np.fmin.reduce(discovery.called_from, initial=1)),
        small_pvalues=float(np.mean(t_test(test.t, test.df) < SMALL_PVALUE)),
        log_ratio=study.log_ratio,
        samples=samples,
        boundary=_boundary(study, tables, discovery, curves, order, options),
        by_level=[c for c in table.columns if c.startswith(BY_LEVEL) and c not in study.features],
        profile=study.contrast.coefficients(with_reference=True) * (options.test == "any"),
        targets=targets,
        combined=calls_by_target(discovery.called_from, targets),
        candidates={name: calls_by_target(p, targets) for name, p in discovery.candidates.items()},
        by_attribute=curves,
        plain=plain,
        plain_calls={tool: calls_by_target(padj, targets) for tool, padj in plain.items()},
    )
    return Findings(table, {**summary, "diagnostics": _summary(found, options.fdr, calls)}, found)


def _boundary(
    study: Study,
    tables: dict[str, AttributeTable],
    discovery: Discovery,
    by_attribute: dict[str, Ints],
    order: Ints,
    options: Options,
) -> Boundary | None:
    if discovery.rule is None:
        return None
    names, rows = list(tables), [each.rows for each in tables.values()]
    best_first = sorted(names, key=lambda name: -np.sum(by_attribute.get(name, 0)))
    plane, count = Plane(discovery.rule, [names.index(name) for name in best_first]), len(rows[0])
    # The last ones, since a method may set its cutoffs with those.
    used = min(count - 1, options.permutations or 0, max(10, PERMUTED_SCORES // len(order)))
    unscored = np.isnan(discovery.score)
    null = permuted(plane, rows, range(count - used, count), np.flatnonzero(~unscored))
    observed = plane.place(rows, 0, order)
    return Boundary(
        lead=names[plane.lead],
        others=[names[other] for other in plane.others],
        position=np.where(unscored[order], np.nan, [observed.x, observed.y]),
        lines=plane.lines(),
        rule=discovery.rule,
        scores=np.where(unscored[order], np.nan, observed.scores),
        beyond=int(np.count_nonzero(observed.beyond(discovery.rule.cutoffs))),
        permuted=null,
        cloud_rows=study.tested[null.cloud_features],
    )


def _normalized(study: Study, order: Ints) -> Floats:
    """The tested features in this order and then the filtered ones, up to `HELD_VALUES`."""
    rows = HELD_VALUES // len(study.samples)
    tested = study.experiment.values[order[:rows]]
    return np.vstack([tested, study.filtered[: rows - len(tested)]]) / study.experiment.size_factors


def _summary(found: Diagnostics, fdr: float, calls: int) -> dict[str, Any]:
    target = np.searchsorted(found.targets, fdr)
    plain = {}
    for tool, padj in found.plain.items():
        both, other = (int(np.count_nonzero(part <= fdr)) for part in np.split(padj, [calls]))
        plain[tool] = {"both": both, "only_dcut": calls - both, "only_tool": other}
    return {
        "suspect_samples": found.roster.suspects,
        "calls_by_view": {name: int(curve[target]) for name, curve in found.candidates.items()},
        "calls_alone": {name: int(curve[target]) for name, curve in found.by_attribute.items()},
        "plain_tools": plain,
    }
