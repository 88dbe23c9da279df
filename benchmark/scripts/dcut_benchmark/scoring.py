"""Calls against the truth."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from dcut.runtime.arrays import Floats, Ints

TARGETS = (0.01, 0.05, 0.1)
SLACK = 1.1


def score(
    padj: Floats | None, truth: Ints, targets: Sequence[float] = TARGETS
) -> list[dict[str, float]]:
    """True and false calls at each target; NaN if the method failed, which is not zero calls."""
    if padj is None:
        return [{"target": target, "true": np.nan, "false": np.nan} for target in targets]
    return [
        {
            "target": target,
            "true": int(np.sum((padj <= target) & (truth != 0))),
            "false": int(np.sum((padj <= target) & (truth == 0))),
        }
        for target in targets
    ]


def false_share(runs: pd.DataFrame) -> "pd.Series[float]":
    """The false discovery proportion of each row of scores: 0 if there is no call."""
    return runs["false"] / (runs["true"] + runs["false"]).clip(lower=1)


def summarize(runs: pd.DataFrame) -> pd.DataFrame:
    """Mean true calls and false discovery proportion by setting, method and target.

    The FDR `holds` if that proportion is at most 1.1 × target, allowing two standard errors.
    """
    runs = runs.assign(fdp=false_share(runs))
    table = runs.groupby(["setting", "method", "target"], sort=False, as_index=False).agg(
        runs=("true", "count"),
        failed=("true", lambda calls: calls.isna().sum()),
        true_calls=("true", "mean"),
        true_calls_se=("true", "sem"),
        fdr=("fdp", "mean"),
        fdr_se=("fdp", "sem"),
    )
    return table.assign(holds=table["fdr"] <= SLACK * table["target"] + 2 * table["fdr_se"])
