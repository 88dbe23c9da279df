"""The default method, its parts, and the plain tests, all from one set of attributes."""

import numpy as np
from dcut.attributes.plain import tool_test
from dcut.discovery.pvalues import benjamini_hochberg, t_test, unchanged_share
from dcut.runtime.arrays import Floats

from dcut_benchmark.fdr.thinning import Trial
from dcut_benchmark.methods import Analysis

BASELINE = "voom_native"


def own_calls(trial: Trial, *, parts: bool) -> dict[str, tuple[Floats, Floats]]:
    """For each method, every feature's `padj` and a statistic with its direction.

    `voom_native` is voom (limma for continuous data) on the features that dcut tests, and
    `voom_storey` the same with Storey's q-values. The `parts` are `unlearned`, the default
    method with `sphered` as its only attribute, and each of that one's candidates by itself.
    """
    analysis = Analysis(trial)
    found, voom = analysis.discover(), tool_test(analysis.fits.pooled)
    pvalues = t_test(voom.t, voom.df)
    calls = {
        "calibrated": (found.padj, found.score),
        BASELINE: (benjamini_hochberg(pvalues), voom.t),
        "voom_storey": (benjamini_hochberg(pvalues) * unchanged_share(pvalues), voom.t),
    }
    if parts and found.test and "adjusted" in found.candidates:
        fixed = analysis.discover(["sphered"])
        calls |= {name: (padj, found.test.t) for name, padj in fixed.candidates.items()}
        calls["unlearned"] = fixed.padj, fixed.score
    return {
        name: (analysis.spread(padj), np.sign(analysis.spread(statistic)))
        for name, (padj, statistic) in calls.items()
    }
