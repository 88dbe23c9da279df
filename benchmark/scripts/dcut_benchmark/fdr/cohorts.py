"""Real samples with no difference between groups, from which benchmark experiments are drawn."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from dcut.runtime.arrays import Floats

MAX_FEATURES = 6000
CONTINUOUS = ("singh2002", "meth_gse38873")
# The samples that form one population; every sample, for a data set not named here.
POPULATION = {"yeast48": "condition == 'WT'", "singh2002": "condition == 'healthy'"}


@dataclass(frozen=True)
class Cohort:
    """Features × samples, with the features' ids and loadings on the first principal component."""

    values: Floats
    ids: list[str]
    loadings: Floats
    data_type: str


def table_name(dataset: str) -> str:
    """The file that holds a data set's table."""
    return "values.tsv.gz" if dataset == "singh2002" else "counts.tsv.gz"


def read_dataset(data: Path, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table and sample sheet of a data set, without replicates known to be bad."""
    table = data / name / table_name(name)
    sheet = pd.read_csv(data / name / "samples.tsv", sep="\t", index_col=0)
    if "bad_replicate" in sheet:
        sheet = sheet[~sheet["bad_replicate"]]
    return pd.read_csv(table, sep="\t", index_col=0, low_memory=False)[sheet.index], sheet


def some_features(table: pd.DataFrame, most: int, *, counts: bool) -> pd.DataFrame:
    """Random features; for counts, of those with 10 reads in half of the samples."""
    table = table[(table >= 10).mean(axis=1) >= 0.5] if counts else table.dropna()
    return table.iloc[np.sort(np.random.default_rng(0).permutation(len(table))[:most])]


@cache
def load_cohort(data: Path, name: str) -> Cohort:
    """One population of a data set, with up to 6,000 of its features."""
    table, sheet = read_dataset(data, name)
    table = table[sheet.query(POPULATION[name]).index if name in POPULATION else sheet.index]
    counts = name not in CONTINUOUS
    table = some_features(table, MAX_FEATURES, counts=counts)
    values = table.to_numpy(float)
    scale = (
        np.log(values / values.sum(axis=0) * values.sum(axis=0).mean() + 0.5) if counts else values
    )
    loadings = np.linalg.svd(scale - scale.mean(axis=1, keepdims=True), full_matrices=False)[0][
        :, 0
    ]
    loadings *= np.sign(loadings[np.abs(loadings).argmax()])
    return Cohort(values, list(table.index), loadings, "counts" if counts else "continuous")
