"""The two real contrasts: their attributes, and what pairs of them find in methylation."""

from collections.abc import Iterable
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
import pandas as pd

from dcut_benchmark.bei2016.settings import MAIN_TARGETS, METHYLATION_ATTRIBUTES
from dcut_benchmark.fdr.cohorts import read_dataset
from dcut_benchmark.fdr.thinning import Trial
from dcut_benchmark.methods import Analysis

REFERENCES = ("control", "WT", "label0")
SHOWN = (("voom",), ("limma",), ("voom", "limma"))


def expression_attributes(folder: Path) -> pd.DataFrame:
    """voom's t and DESeq2's Wald statistic of every expressed gene."""
    trial = _read(folder, "counts")
    analysis = Analysis(trial, method="bei2016", attributes=["voom", "deseq2"], permutations=1)
    return _observed(analysis, trial)


def methylation_calls(
    folder: Path, seeds: Iterable[int], permutations: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The attributes of each probe and whether those in `SHOWN` call it at FDR 0.01 with the first
    seed; and the calls of every attribute and pair, for each seed of the permutations."""
    trial, probes, rows = _read(folder, "continuous"), [], []
    chosen = {"attributes": list(METHYLATION_ATTRIBUTES), "permutations": permutations}
    for seed in seeds:
        analysis = Analysis(trial, method="bei2016", seed=seed, **chosen)
        probes.append(_observed(analysis, trial))
        for pair in combinations_with_replacement(METHYLATION_ATTRIBUTES, 2):
            names = tuple(dict.fromkeys(pair))
            called = np.isfinite(analysis.levels(MAIN_TARGETS, names))
            rows += [(seed, *pair, *row) for row in zip(MAIN_TARGETS, called.sum(1), strict=True)]
            if names in SHOWN:
                probes[-1][f"called_by_{'+'.join(names)}"] = called[0, analysis.kept]
    return probes[0], pd.DataFrame(rows, columns=["seed", "first", "second", "target", "calls"])


def _read(folder: Path, data_type: str) -> Trial:
    table, sheet = read_dataset(folder.parent, folder.name)
    labels = ~sheet["condition"].isin(REFERENCES).to_numpy()
    blocks, unknown = np.zeros(len(labels), np.int64), np.zeros(len(table), np.int64)
    return Trial(table.to_numpy(float), list(table.index), labels, blocks, unknown, data_type)


def _observed(analysis: Analysis, trial: Trial) -> pd.DataFrame:
    columns = {name: table.observed for name, table in analysis.tables.items()}
    return pd.DataFrame({"feature": np.array(trial.ids)[analysis.kept], **columns})
