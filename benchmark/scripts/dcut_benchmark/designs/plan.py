"""The settings of the benchmark of designs. Snakemake imports this, so it does without NumPy."""

from typing import Any

from dcut_benchmark.fdr.plan import STUDIES

SCENARIOS = (
    "covariate0",
    "covariate50",
    "covariate80",
    "shared50",
    "shared100",
    "shared200",
    "interaction0",
    "interaction30",
    "unequal100",
    "unequal200",
    "any50",
    "profiles30",
    "slope100",
    "weights30",
    "subject25",
    "threshold20",
    "controls70",
)
DEFAULTS: dict[str, Any] = {
    "studies": list(STUDIES),
    "scenarios": list(SCENARIOS),
    "runs": 40,
    "effect_runs": 20,
    "seed": 1,
}
