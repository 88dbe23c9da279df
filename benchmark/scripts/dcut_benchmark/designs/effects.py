"""How close the fold changes come, and how often their intervals cover."""

from pathlib import Path

import numpy as np
import pandas as pd
from dcut.attributes.plain import PlainTest, centre, plain_test, shifted, tool_test
from dcut.attributes.r.session import r_function, statistics_of
from dcut.attributes.shrinkage import shrunk_effects
from dcut.attributes.tool_fit import fit_tool
from dcut.design import Design
from dcut.experiment import Experiment
from dcut.preparation.features import build_experiment
from dcut.runtime.arrays import Floats, Ints
from dcut.validation import parse_options

from dcut_benchmark.designs.runs import generator
from dcut_benchmark.designs.scenarios import CHANGED, FEATURES
from dcut_benchmark.fdr.contrasts import RealContrast, load_contrast
from dcut_benchmark.fdr.thinning import thinned

DESIGN = Design.of([0, 0, 0, 1, 1, 1])
NORMAL_PRIOR = """
function(counts, labels) {
    storage.mode(counts) <- "integer"
    data <- DESeq2::DESeqDataSetFromMatrix(counts, data.frame(group = factor(labels)), ~ group)
    fit <- DESeq2::DESeq(data, quiet = TRUE)
    DESeq2::lfcShrink(fit, coef = 2, type = "normal", quiet = TRUE)$log2FoldChange
}
"""


def score_effects(data: Path, study: str, runs: int, seed: int) -> pd.DataFrame:
    """One row for each pair of draws at 3 v 3."""
    contrast = load_contrast(data, study)
    randoms = (generator(seed, study, run) for run in range(runs))
    rows = [_squared_errors(contrast, each) | _coverage(contrast, each) for each in randoms]
    return pd.DataFrame(rows).assign(study=study)


def compare_effects(runs: pd.DataFrame) -> pd.DataFrame:
    """Means by study, with squared errors as shares of the raw one's; then their mean."""
    table = runs.groupby("study").mean()
    shrunken = ["error_shrunk", "error_deseq2_normal"]
    table[shrunken] = table[shrunken].div(table["error_raw"], axis=0)
    table.loc["mean"] = table.mean()
    return table.reset_index()


def _squared_errors(contrast: RealContrast, random: np.random.Generator) -> dict[str, float]:
    """Real groups, against the difference of mean logs in the samples left out."""
    groups = (np.flatnonzero(contrast.labels == group) for group in (False, True))
    drawn = np.concatenate([random.choice(group, 3, replace=False) for group in groups])
    experiment, kept = _experiment(contrast, contrast.counts[:, drawn])
    truth = contrast.differences(~np.isin(np.arange(len(contrast.labels)), drawn))[kept] / np.log(2)
    test = _reported(experiment)
    normal = r_function("lfcShrink", NORMAL_PRIOR, "DESeq2")(experiment.values, DESIGN.labels)
    estimates = {
        "error_raw": test.effects,
        "error_shrunk": shrunk_effects(test.effects, test.errors),
        "error_deseq2_normal": statistics_of(normal),
    }
    return {name: float(np.mean((each - truth) ** 2)) for name, each in estimates.items()}


def _coverage(contrast: RealContrast, random: np.random.Generator) -> dict[str, float]:
    """The share of the changes planted in one group that lie within 1.96 standard errors."""
    drawn = random.choice(np.flatnonzero(contrast.labels == random.integers(2)), 6, replace=False)
    changes = contrast.strongest(CHANGED)
    counts = thinned(contrast.counts[:, drawn], np.outer(changes, DESIGN.labels), random)
    experiment, kept = _experiment(contrast, counts)
    truth, voom = changes[kept] / np.log(2), tool_test(fit_tool(experiment).pooled)
    tests = {"coverage": _reported(experiment), "coverage_voom": voom}
    return {
        name: float(np.mean((np.abs(effects - truth) <= 1.96 * errors)[truth != 0]))
        for name, (_, _, effects, errors, _) in tests.items()
    }


def _reported(experiment: Experiment) -> PlainTest:
    """The default method's estimates, for groups of equal size."""
    test = plain_test(experiment, fit_tool(experiment))
    return shifted(test, centre(test))


def _experiment(contrast: RealContrast, counts: Floats) -> tuple[Experiment, Ints]:
    options = parse_options({"reference": "a"})
    return build_experiment(counts[:FEATURES], contrast.ids[:FEATURES], DESIGN, options)[:2]
