"""Normalised values on the scale on which the report compares samples."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dcut.design import ALIASED
from dcut.diagnostics.sample_checks import roster_of
from dcut.preparation.study import Study
from dcut.preparation.survey import Survey
from dcut.runtime.arrays import Floats, Ints


def log_normalized(study: Study, rows: Ints | None = None) -> pd.DataFrame:
    """These input rows, or else the tested ones, in every sample; the samples stand by group."""
    experiment, roster = study.experiment, roster_of(study, others=True)
    rows = np.sort(study.tested) if rows is None else rows
    place = np.full(len(study.features), -1)
    place[study.tested] = np.arange(len(study.tested))
    filtered = place[rows] < 0
    values = experiment.values[np.ix_(place[rows], roster.columns)].astype(float, copy=False)
    values[filtered] = study.filtered[
        np.ix_(np.cumsum(place < 0)[rows[filtered]] - 1, roster.columns)
    ]
    values /= experiment.size_factors[roster.columns]
    if study.log_ratio:
        values += Survey(experiment, study.log_ratio).prior
        np.log2(values, out=values)
    return pd.DataFrame(values, study.features.index[rows], roster.names, copy=False)


def corrected(study: Study) -> pd.DataFrame:
    """`log_normalized` less the terms of the blocks and covariates, in the least-squares fit of
    value ~ group + blocks + covariates. Each feature keeps its mean."""
    table = log_normalized(study)
    columns = roster_of(study, others=True).columns
    contrast, design = study.contrast.take(columns), study.experiment.design.take(columns)
    terms = [_columns(np.array(t.values)) for t in contrast.terms if t.kind != "interaction"]
    if not terms:
        return table
    groups = _columns(design.tested if contrast.test == "slope" else design.cells.astype(str))
    nuisance = np.hstack(terms)
    # Of the solutions, the smallest takes nothing from a group that has blocks of its own.
    apart = nuisance - groups @ np.linalg.lstsq(groups, nuisance)[0]
    left, sizes, right = np.linalg.svd(apart, full_matrices=False)
    kept = sizes > ALIASED
    removed = nuisance @ (right[kept].T / sizes[kept]) @ left[:, kept].T
    return table.sub(table.to_numpy() @ removed.T)


def _columns(values: NDArray[Any]) -> Floats:
    """Centred: standardised numbers, or an indicator for every level of text."""
    if values.dtype.kind == "U":
        columns = (values[:, None] == np.unique(values)).astype(float)
    else:
        columns = values[:, None] / (values.std() or 1)
    return np.asarray(columns - columns.mean(axis=0))
