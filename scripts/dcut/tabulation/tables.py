"""The table and the summary of one contrast."""

from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from dcut.attributes.table import AttributeTable
from dcut.attributes.tool_fit import ToolFits
from dcut.discovery.outcome import Discovery
from dcut.discovery.plain_tools import plain_tools
from dcut.options import Options
from dcut.preparation.labellings import Labellings
from dcut.preparation.study import Study
from dcut.runtime.arrays import Floats
from dcut.runtime.versions import python_versions
from dcut.tabulation.effect_sizes import effect_sizes
from dcut.tabulation.patterns import patterns

FORMAT_VERSION = 3
"""Raised when a key of the summary or a column of the table is removed or changes its meaning."""


def tabulate(
    study: Study,
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    fits: ToolFits,
    discovery: Discovery,
    options: Options,
    notes: list[str],
    versions: dict[str, str],
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Put the tested features back among all features, and record how they were called."""
    table = _table(study, tables, fits, discovery, options)
    groups = study.experiment.design.groups
    samples = np.array(study.samples, dtype=object)
    settings = {field.name: getattr(options, field.name) for field in fields(options)}
    del settings["cores"]  # it has no effect on the result
    settings.update(
        reference=study.contrast.reference,
        treatment=study.contrast.treatment,
        interaction_reference=next(iter(study.contrast.arms), None),
        attributes=list(tables),
    )
    summary = {
        "format_version": FORMAT_VERSION,
        **settings,
        "counts": {
            "features": len(table),
            "filtered": len(table) - len(study.tested),
            "tested": len(study.tested),
            **{kind: int((table["call"] == kind).sum()) for kind in ("up", "down", "changed")},
        },
        "samples": {
            "reference": samples[groups == 0].tolist(),
            "treatment": samples[groups == 1].tolist(),
        },
        "model": study.contrast.summary(),
        "size_factors": dict(zip(samples, study.experiment.size_factors.tolist(), strict=True)),
        "centring": discovery.centring,
        "labellings": {
            "permuted": len(labellings.rows) - 1,
            # Beyond 2^53 a JSON reader may not hold the number exactly.
            "available": min(labellings.available, 2**53),
            "mirrored": labellings.mirrored,
        },
        "discovery": discovery.details,
        "notes": [*notes, *_undefined(tables, discovery)],
        "versions": {**python_versions(), **versions},
    }
    return table, summary


def _table(
    study: Study,
    tables: dict[str, AttributeTable],
    fits: ToolFits,
    discovery: Discovery,
    options: Options,
) -> pd.DataFrame:
    def spread(values: Floats, others: Floats | float = np.nan) -> Floats:
        column = np.full(len(study.features), others)
        column[study.tested] = values
        return column

    kinds = ["down", "none", "changed" if options.test == "any" else "up"]
    call = np.full(len(study.features), "filtered", dtype=object)
    call[study.tested] = np.array(kinds, dtype=object)[discovery.calls + 1]
    sizes, features = effect_sizes(study, discovery.test, fits), study.features
    effects = spread(sizes.pop("log2FoldChange"), features["log2FoldChange"].to_numpy(float))
    columns = {
        **{name: spread(values) for name, values in sizes.items()},
        **{name: spread(table.observed) for name, table in tables.items()},
        "score": spread(discovery.score),
        "pvalue": spread(discovery.pvalue),
        "padj": spread(discovery.padj),
        "call": call,
    }
    if discovery.test and discovery.test.profile is not None:
        called = np.flatnonzero(discovery.calls)
        called = called[np.argsort(-discovery.score[called], kind="stable")]
        columns["pattern"] = np.full(len(features), "none", dtype=object)
        numbers = patterns(discovery.test.profile.T[called])
        columns["pattern"][study.tested[called]] = [f"P{number}" for number in numbers]
    if discovery.candidates:
        none = np.full(len(study.tested), np.nan)
        plain, adjusted = (spread(discovery.candidates.get(n, none)) for n in ("plain", "adjusted"))
        passing = ((plain <= options.fdr) + 2 * (adjusted <= options.fdr)) * (
            columns["padj"] <= options.fdr
        )
        columns["view"] = np.array(["none", "plain", "adjusted", "both"], dtype=object)[passing]
        columns |= {"padj_plain": plain, "padj_adjusted": adjusted}
    tools = plain_tools(study.experiment, tables, fits.pooled, options.lfc_threshold)
    for tool, padj in tools.items():
        columns[f"padj_{tool.lower()}"] = spread(padj)
    for name in columns.keys() & set(features.columns):
        renamed = f"input_{name}"
        while renamed in features.columns or renamed in columns:
            renamed = f"input_{renamed}"
        features = features.rename(columns={name: renamed})
    return features.assign(log2FoldChange=effects, **columns)


def _undefined(tables: dict[str, AttributeTable], discovery: Discovery) -> list[str]:
    """Their call is `none`, which would otherwise read as "tested, and found unchanged"."""
    unscored = np.isnan(discovery.score)
    if not unscored.any():
        return []
    names = [name for name, table in tables.items() if np.isnan(table.observed[unscored]).any()]
    return [
        f"{unscored.sum():,} of {len(unscored):,} tested features have no score and cannot be "
        f"called, because a statistic ({', '.join(names or tables)}) is undefined for them."
    ]
