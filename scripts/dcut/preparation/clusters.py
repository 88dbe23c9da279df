"""Columns of the sheet which show that the samples of a group are no independent replicates."""

import re
from itertools import compress

import numpy as np
import pandas as pd
from scipy.special import fdtri

from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.inputs.names import columns_named
from dcut.inputs.numerals import NUMBER_LIKE
from dcut.inputs.sheet import Sheet
from dcut.preparation.contrast import Contrast
from dcut.preparation.subjects import INDEPENDENT
from dcut.runtime.arrays import Floats, Ints

FEATURES, FEWEST_FEATURES = 2000, 50  # the most abundant, where counting noise hides least
LEVEL = 0.05  # of each feature's F test, and so the share that passes by chance
MARKED = 0.15  # the share from which clusters are refused
MOST_SAMPLES = 500  # the time grows with the cube
DONORS = re.compile(r"(donor|patient|subject|ind(ividual)?|animal|mouse)([ ._]?id)?", re.IGNORECASE)
MANY = 10  # samples of one donor in one group, which are then cells


def refuse_clusters(sheet: Sheet, contrast: Contrast, experiment: Experiment) -> None:
    """Refuse if a column groups samples within the conditions, and those are markedly alike."""
    compared = experiment.design.compared
    design = experiment.design.take(compared)
    levels = np.unique(design.cells // 2, return_inverse=True)[1]
    nested, crossed = _columns(sheet, list(compress(contrast.samples, compared)), levels)
    nested.pop(sheet.titles[columns_named(contrast.condition, sheet.titles)[0]], None)
    if not nested or len(experiment.values) < FEWEST_FEATURES:
        return
    rows = np.argsort(-experiment.values.sum(axis=1), kind="stable")[:FEATURES]
    values = experiment.transformed()[rows][:, compared]
    for title, clusters in nested.items():
        # Samples of `wt_15` are alike for the sake of a time that crosses the groups.
        causes = [c for c in crossed if _same_sets(clusters, c * len(levels) + levels)]
        model = np.hstack([design.matrix(design.tested), *map(_indicators, causes)])
        some = _some_of_each(clusters)
        if (share := share_alike(values[:, some], model[some], clusters[some])) > MARKED:
            raise InputError(
                f"{sheet.name}: samples with the same {title!r} are markedly alike ({share:.0%} of "
                f"the features show it, where chance gives {LEVEL:.0%}), and several of them lie "
                "within one group. As replicates they would give false calls. Set subject to "
                f"{title!r}, or sum_by if they are lanes or cells of one sample. Only if they are "
                f"independent, set subject to {INDEPENDENT}."
            )


def share_alike(values: Floats, model: Floats, clusters: Ints) -> float:
    """The share of the features in which the clusters explain the model's residuals, by F tests.

    A strong effect that the model lacks, such as a treatment of each donor, would hide that. So it
    is also tried without the residuals' first principal component, and the larger share counts.
    """

    def fit(*columns: Floats) -> tuple[Floats, int]:
        axes, sizes, _ = np.linalg.svd(np.hstack(columns), full_matrices=False)
        basis = axes[:, sizes > 1e-9 * sizes[0]]
        return values - values @ basis @ basis.T, basis.shape[1]

    residuals, shares = fit(model)[0], [0.0]
    for factor in (model[:, :0], np.linalg.eigh(residuals.T @ residuals)[1][:, -1:]):
        (before, rank), (after, full) = (
            fit(model, factor),
            fit(model, factor, _indicators(clusters)),
        )
        between, within = full - rank, len(clusters) - full
        if between > 0 and within > 1:
            limit = 1 + fdtri(between, within, 1 - LEVEL) * between / within
            shares.append(np.mean((before**2).sum(axis=1) > limit * (after**2).sum(axis=1) + 1e-12))
    return float(max(shares))


def _some_of_each(clusters: Ints) -> Ints:
    """The positions of all samples; or if they are very many, of the first few of each cluster."""
    if len(clusters) <= MOST_SAMPLES:
        return np.arange(len(clusters))
    ranks = pd.Series(clusters).groupby(clusters).cumcount().to_numpy()
    first = np.flatnonzero(ranks < max(2, MOST_SAMPLES // (clusters.max() + 1)))
    return first[np.argsort(clusters[first], stable=True)][:MOST_SAMPLES]


def _columns(sheet: Sheet, samples: list[str], groups: Ints) -> tuple[dict[str, Ints], list[Ints]]:
    """The columns in which most samples share their value, but with their own group only, those of
    text first; and the columns that cross the groups. Each as numbers.

    Donors with many cells in each group are among both. Only the title tells them from tissues or
    batches, which may well respond differently.
    """
    nested: dict[str, Ints] = {}
    measured: dict[str, Ints] = {}
    crossed = []
    for title in sheet.titles:
        if title and len(columns_named(title, sheet.titles)) == 1:
            column = sheet.column(title)
            cells = [
                column[sample] or f"\n{sample}" for sample in samples
            ]  # no value is no cluster
            _, codes, sizes = np.unique(cells, return_inverse=True, return_counts=True)
            if not _same_sets(codes, codes * len(groups) + groups):
                crossed.append(codes)
                _, parts = np.unique(codes * len(groups) + groups, return_inverse=True)
                if DONORS.fullmatch(title) and np.median(np.bincount(parts)) >= MANY:
                    nested[title] = parts
            elif len(sizes) > 2 and np.mean(sizes[codes] > 1) > 1 / 2:
                (measured if NUMBER_LIKE.fullmatch(cells[0]) else nested)[title] = codes
    return nested | measured, crossed


def _same_sets(first: Ints, second: Ints) -> bool:
    return len(set(first)) == len(set(second)) == len(set(zip(first, second, strict=True)))


def _indicators(codes: Ints) -> Floats:
    return np.asarray(codes[:, None] == np.unique(codes), float)
