"""The true FDR of the six statistics of lai2010, beside `calibrated`, where the truth is known."""

from pathlib import Path

import numpy as np
import pandas as pd

from dcut_benchmark.fdr.cohorts import load_cohort
from dcut_benchmark.fdr.thinning import Setting, Trial, draw_trial
from dcut_benchmark.lai2010.simulation import simulate_libraries
from dcut_benchmark.lai2010.statistics import ADJUSTED, PLAIN
from dcut_benchmark.methods import score_method

SIMULATED = "simulated"
"""In place of a cohort: `simulated-4v4-both` and `simulated-4v4-none` are tag libraries."""
METHODS = (*PLAIN, *ADJUSTED, "calibrated")


def score_runs(
    name: str, runs: int, slow_runs: int, size: float, data: Path, seed: int = 0, cores: int = 1
) -> pd.DataFrame:
    """Calls of each method in each run of a setting; of the slow ones in the first `slow_runs`."""
    setting, rows = Setting.parse(name), []
    for run in range(runs):
        trial = _draw(setting, setting.generator(seed, run), size, data)
        for method in METHODS if run < slow_runs else PLAIN:
            # Continuous values are logarithms already.
            column = method if trial.data_type == "counts" else method.replace("_log", "")
            chosen = {} if method == "calibrated" else {"method": "lai2010", "attributes": [column]}
            calls = score_method(trial, seed=run, cores=cores, **chosen)
            rows += [{"setting": name, "method": column, "run": run, **row} for row in calls]
    return pd.DataFrame(rows)


def _draw(setting: Setting, random: np.random.Generator, size: float, data: Path) -> Trial:
    if setting.cohort != SIMULATED:
        return draw_trial(load_cohort(data, setting.cohort), setting, random)
    tags = simulate_libraries(int(random.integers(2**32)), setting.signal != "none", size)
    ids, blocks = list(map(str, range(len(tags.counts)))), np.zeros(len(tags.labels), np.int64)
    return Trial(tags.counts, ids, tags.labels, blocks, tags.truth, "counts")
