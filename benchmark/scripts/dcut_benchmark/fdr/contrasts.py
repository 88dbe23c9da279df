"""Real contrasts: call on a few samples, and check the signs on all the others."""

from pathlib import Path

import dcut
import numpy as np
import pandas as pd
from dcut.preparation.normalization import median_of_ratios

from dcut_benchmark.fdr.cohorts import read_dataset
from dcut_benchmark.fdr.thinning import Setting

DESIGNS = {"yeast48": ("WT", None), "tcga_kirc_1000": ("normal", "patient")}  # reference, block


def sign_errors(data: Path, name: str, runs: int, seed: int) -> pd.DataFrame:
    """Per run of a setting such as `yeast48-3v3-real`: the calls at FDR 0.05, how many of them the
    held-out samples contradict, and the same for as many features with the largest voom statistic.
    """
    setting = Setting.parse(name)
    table, sheet = read_dataset(data, setting.cohort)
    reference, block = DESIGNS[setting.cohort]
    logs = np.log(table / median_of_ratios(table.to_numpy(float)) + 0.5)
    rows = []
    for run in range(runs):
        random = setting.generator(seed, run)
        if block:
            pairs = random.choice(sheet[block].unique(), setting.treated, replace=False)
            few = sheet[sheet[block].isin(pairs)]
        else:
            few = sheet.groupby("condition").sample(setting.treated, random_state=random)
        rest = sheet["condition"].drop(few.index) != reference
        truth = np.sign(logs[rest.index[rest]].mean(axis=1) - logs[rest.index[~rest]].mean(axis=1))
        found = dcut.analyze(table[few.index], few, reference=reference, block=block, cores=1).table
        called = found[found["call"].isin(["up", "down"])]
        top = found["voom"].abs().nlargest(len(called)).index
        rows.append(
            {
                "setting": name,
                "run": run,
                "calls": len(called),
                "errors": (np.sign(called["score"]) != truth[called.index]).sum(),
                "voom_errors": (np.sign(found["voom"][top]) != truth[top]).sum(),
            }
        )
    return pd.DataFrame(rows)
