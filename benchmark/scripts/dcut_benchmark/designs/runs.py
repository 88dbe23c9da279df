"""The default method against voom with the same model, in each scenario."""

import zlib
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from dcut.attributes import compute_attributes
from dcut.attributes.plain import tool_test
from dcut.attributes.r.session import r_function, statistics_of
from dcut.attributes.tool_fit import fit_tool
from dcut.discovery import load_method
from dcut.discovery.pvalues import benjamini_hochberg, threshold_test
from dcut.preparation.features import build_experiment
from dcut.runtime.arrays import Floats, Ints
from dcut.validation import parse_options

from dcut_benchmark.designs.scenarios import Draw, draw
from dcut_benchmark.fdr.contrasts import load_contrast
from dcut_benchmark.scoring import TARGETS, summarize

CONSENSUS = """
function(counts, state, group, subject) {
    design <- model.matrix(~ state + group)
    weighted <- limma::voom(edgeR::calcNormFactors(edgeR::DGEList(counts)), design)
    rho <- limma::duplicateCorrelation(weighted, design, block = subject)$consensus
    fit <- limma::eBayes(limma::lmFit(weighted, design, block = subject, correlation = rho))
    c(p.adjust(fit$p.value[, 3], "BH"), fit$t[, 3])
}
"""


def generator(seed: int, name: str, run: int) -> np.random.Generator:
    """The random numbers of one run: independent of every other name, seed and run."""
    return np.random.default_rng([seed, zlib.crc32(name.encode()), run])


def score_scenario(data: Path, study: str, scenario: str, runs: int, seed: int) -> pd.DataFrame:
    """True and false calls with and without changes. A call with the wrong sign is false."""
    contrast, rows = load_contrast(data, study), []
    if scenario.startswith("subject") and contrast.pairs is None:
        return pd.DataFrame(columns=["study", "setting", "method", "target", "true", "false"])
    for signal, run in product(("changed", "none"), range(runs)):
        setting = f"{scenario}-{signal}"
        drawn = draw(contrast, scenario, signal == "changed", generator(seed, study + setting, run))
        for method, padj, signs, truth in _methods(drawn, contrast.ids, signal == "changed"):
            for target in TARGETS:
                right = (signs == truth)[padj <= target]
                calls = {"target": target, "true": right.sum(), "false": (~right).sum()}
                rows.append({"study": study, "setting": setting, "method": method, **calls})
    return pd.DataFrame(rows)


def _methods(
    drawn: Draw, ids: list[str], changed: bool
) -> Iterator[tuple[str, Floats, Floats, Ints]]:
    """Each method's padj and signs, and the truth. voom is the native one, with dcut's filter."""
    options = parse_options({"reference": "a", "cores": 1, **drawn.options})
    ids, compared = ids[: len(drawn.counts)], drawn.design.compared
    choices = {"": np.ones(len(compared), bool)}
    if changed and not compared.all():
        choices["_two_groups"] = compared
    for suffix, samples in choices.items():
        experiment, kept, _ = build_experiment(
            drawn.counts[:, samples], ids, drawn.design.take(samples), options, drawn.factors
        )
        method = load_method(options)
        labellings = method.plan(experiment, options)
        tables, _ = compute_attributes(experiment, labellings.rows, options)
        fits = fit_tool(experiment)
        found = method.discover(experiment, labellings, tables, options, fits)
        voom = tool_test(fits.pooled)
        yield f"calibrated{suffix}", found.padj, np.sign(found.score), drawn.truth[kept]
        padj = benjamini_hochberg(threshold_test(voom, options.lfc_threshold))
        yield f"voom{suffix}", padj, np.sign(voom.t), drawn.truth[kept]
    if drawn.unpooled:
        counts, *sheet = drawn.unpooled
        fitted = r_function("voom", CONSENSUS, "limma", "edgeR", "statmod")(counts[kept], *sheet)
        padj, t = statistics_of(fitted).reshape(2, -1)
        yield "voom_consensus", padj, np.sign(t), drawn.truth[kept]


def compare(runs: pd.DataFrame) -> pd.DataFrame:
    """`summarize` over all studies, with `gain`: the geometric mean over the studies of
    (calibrated's mean true calls + 10) / (the method's + 10)."""
    logs = (runs.groupby(["setting", "target", "study", "method"])["true"].mean() + 10).map(np.log)
    ratios = logs.xs("calibrated", level="method") - logs
    gains = ratios.groupby(["setting", "method", "target"]).mean().map(np.exp).rename("gain")
    return summarize(runs).merge(gains.reset_index())
