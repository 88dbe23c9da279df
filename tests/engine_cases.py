"""Experiments cut from the real data sets, for the tests of both engines."""

from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from dcut.design import Design
from dcut.experiment import Experiment
from dcut.preparation.labellings import draw_labellings
from dcut.preparation.normalization import median_of_ratios

CONTINUOUS = ("singh2002", "meth_gse38873")
SHORT_OF_DESEQ2 = pytest.mark.xfail(
    reason="DESeq2 leaves deep genes at their moment estimates; see docs/engines.md",
    raises=AssertionError,
    strict=True,
)


def experiment_of(values, labels, blocks=None, data_type="counts", size_factors=None):
    values = np.ascontiguousarray(values, float)
    standard = data_type == "counts" and size_factors is None
    if size_factors is None:
        size_factors = median_of_ratios(values) if standard else np.ones(len(labels))
    return Experiment(
        values=values,
        size_factors=size_factors,
        design=Design.of(labels, blocks),
        keys=np.arange(len(values)),
        data_type=data_type,
        normalization="standard" if standard else "none",
    )


def redesigned(experiment, **parts):
    """The experiment with other groups, blocks, covariates or arms."""
    given = {name: getattr(experiment.design, name) for name in ("groups", "blocks", "covariates")}
    return replace(experiment, design=Design.of(**given | parts))


def cut(dataset, name, per_group, genes):
    """(table, sheet): the first samples of each group, and evenly spaced rows, unfiltered."""
    table, sheet = dataset(name)
    sheet = sheet.groupby("condition").head(per_group)
    rows = np.linspace(0, len(table) - 1, min(genes, len(table))).astype(int)
    return table.iloc[rows][sheet.index].dropna(), sheet


def case(dataset, name, per_group, genes, block=None):
    table, sheet = cut(dataset, name, per_group, genes)
    return experiment_of(
        table,
        sheet.condition == sheet.condition.max(),
        pd.factorize(sheet[block])[0] if block else None,
        "continuous" if name in CONTINUOUS else "counts",
    )


def true_and_permuted(experiment):
    return draw_labellings(experiment.design, 1, seed=0).rows


def prepare(engine, name, experiment):
    return import_module(f"dcut.attributes.{engine}.{name}").prepare(experiment)
