"""Whole contrasts: which sets lead, and what many sets cost."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import dcut
import numpy as np
import pandas as pd
from dcut.inputs.parsing.gmt import read_gmt
from scipy.io import mmread

from dcut_benchmark.fdr.cohorts import read_dataset
from dcut_benchmark.gene_sets.runs import TARGET, all_methods

REPEATS = 3
MEAN_SIZE = 100


def read_whole(data: Path, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A data set's table and sheet. Cells are summed by donor and condition."""
    if name != "pbmc_cells":
        return read_dataset(data, name)
    cells = pd.read_table(data / name / "cells.tsv", dtype=str)
    cells["sample"] = cells["donor"] + "_" + cells["condition"]
    genes = pd.read_table(data / name / "features.tsv")["feature"]
    members = pd.get_dummies(cells["sample"], dtype=int)
    sums = mmread(data / name / "matrix.mtx.gz") @ members.to_numpy()
    sheet = cells.groupby("sample")[["donor", "condition"]].first()
    return pd.DataFrame(sums, pd.Index(genes), members.columns), sheet


def score_whole(data: Path, name: str, reference: str, gmt: str, many: int) -> pd.DataFrame:
    """Each method's called sets, its first two, and the place of the first one on interferon; for
    dcut also the CPU time that `many` sets add to an analysis and its files."""
    counts, sheet = read_whole(data, name)
    block = "donor" if "donor" in sheet else None
    options: dict[str, Any] = {"reference": reference, "block": block, "cores": 1}
    result = dcut.analyze(counts, sheet, gene_sets=gmt, **options)
    blocks = pd.factorize(sheet[block])[0] if block else np.zeros(len(sheet), np.int64)
    design = counts.to_numpy(float), (sheet["condition"] != reference).to_numpy(), blocks
    rows = []
    for method, padj in all_methods(result, design).items():
        ranked = padj.sort_values(kind="stable").index
        places = np.flatnonzero(ranked.str.contains("interferon", case=False)) + 1
        found = {"sets": (padj <= TARGET).sum(), "interferon": min(places, default=None)}
        rows.append({"study": name, "method": method, **found, "first": "; ".join(ranked[:2])})
    if many:
        rows[0]["added_seconds"] = _added_seconds(counts, sheet, options, gmt, many)
    return pd.DataFrame(rows)


def _added_seconds(
    counts: pd.DataFrame, sheet: pd.DataFrame, options: dict[str, Any], gmt: str, many: int
) -> float:
    """The sets are the file's own over and over, filled up with random genes to `MEAN_SIZE`."""
    real, random = read_gmt(gmt), np.random.default_rng(0)
    genes, own = (
        np.array(real.genes),
        np.split(real.members, np.flatnonzero(np.diff(real.sets)) + 1),
    )
    more = random.geometric(1 / max(MEAN_SIZE - len(real.sets) / len(own), 1), many)
    with TemporaryDirectory() as folder:
        with (path := Path(folder) / "many.gmt").open("w", encoding="utf-8") as file:
            for at in range(many):
                members = np.append(own[at % len(own)], random.integers(len(genes), size=more[at]))
                print(f"set {at}", "made up", *genes[members], sep="\t", file=file)

        def seconds(sets: str | None) -> float:
            start = time.process_time()
            quick = {**options, "method": "voom", "gene_sets": sets}
            dcut.analyze(counts, sheet, **quick).write(Path(folder) / "out")
            return time.process_time() - start

        without, added = np.min([[seconds(None), seconds(str(path))] for _ in range(REPEATS)], 0)
    return float(added - without)
