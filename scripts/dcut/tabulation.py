"""The table and the summary of one contrast."""

from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from dcut.arrays import Floats
from dcut.attributes.table import AttributeTable
from dcut.discovery.outcome import Discovery
from dcut.discovery.plain_tools import plain_tools
from dcut.options import Options
from dcut.preparation.effect_sizes import effect_sizes
from dcut.preparation.labellings import Labellings
from dcut.preparation.study import Study
from dcut.versions import python_versions

FORMAT_VERSION = 2
"""Raised when a key of the summary or a column of the table is removed or changes its meaning."""


def tabulate(
    study: Study,
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    discovery: Discovery,
    options: Options,
    notes: list[str],
    versions: dict[str, str],
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Put the tested features back among all features, and record how they were called."""
    table = _table(study, tables, discovery, options)
    groups = study.experiment.design.groups
    samples = np.array(study.samples, dtype=object)
    settings = {field.name: getattr(options, field.name) for field in fields(options)}
    del settings["cores"]  # it has no effect on the result
    settings.update(reference=study.reference, treatment=study.treatment, attributes=list(tables))
    settings.update(normalization=study.normalization)
    summary = {
        "format_version": FORMAT_VERSION,
        **settings,
        "counts": {
            "features": len(table),
            "filtered": len(table) - len(study.tested),
            "tested": len(study.tested),
            "up": int(np.sum(discovery.calls > 0)),
            "down": int(np.sum(discovery.calls < 0)),
        },
        "samples": {
            "reference": samples[groups == 0].tolist(),
            "treatment": samples[groups == 1].tolist(),
        },
        "model": study.model,
        "size_factors": dict(zip(samples, study.experiment.size_factors.tolist(), strict=True)),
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
    study: Study, tables: dict[str, AttributeTable], discovery: Discovery, options: Options
) -> pd.DataFrame:
    def spread(values: Floats) -> Floats:
        column = np.full(len(study.features), np.nan)
        column[study.tested] = values
        return column

    call = np.full(len(study.features), "filtered", dtype=object)
    call[study.tested] = np.array(["down", "none", "up"], dtype=object)[discovery.calls + 1]
    columns = {
        **{name: spread(values) for name, values in effect_sizes(study).items()},
        **{name: spread(table.observed) for name, table in tables.items()},
        "score": spread(discovery.score),
        "pvalue": spread(discovery.pvalue),
        "padj": spread(discovery.padj),
        "call": call,
    }
    if discovery.view is not None:
        columns["view"] = np.full(len(study.features), "none", dtype=object)
        columns["view"][study.tested] = discovery.view
    for tool, padj in plain_tools(study.experiment, tables, options.lfc_threshold).items():
        columns[f"padj_{tool.lower()}"] = spread(padj)
    features = study.features
    for name in columns.keys() & set(features.columns):
        renamed = f"input_{name}"
        while renamed in features.columns or renamed in columns:
            renamed = f"input_{renamed}"
        features = features.rename(columns={name: renamed})
    return features.assign(**columns)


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
