"""The default method, its parts, and the plain tests, all from one set of attributes."""

import numpy as np
from dcut.arrays import Floats
from dcut.attributes.plain import pooled_test
from dcut.discovery import calibrated
from dcut.discovery.plain_view import ordinary_view
from dcut.discovery.pvalues import unchanged_share

from dcut_benchmark.fdr.thinning import Trial
from dcut_benchmark.methods import Analysis

BASELINE = "voom_native"


def own_calls(trial: Trial, *, parts: bool) -> dict[str, tuple[Floats, Floats]]:
    """For each method, every feature's `padj` and a statistic with its direction.

    `voom_native` is voom (limma for continuous data) on the features that dcut tests, and
    `voom_storey` the same with Storey's q-values. The `parts` are each view at its share of the
    target, the adjusted view with `sphered` alone, and `unlearned`: that with the plain view.
    """
    analysis = Analysis(trial)
    given = analysis.experiment, analysis.labellings
    found = calibrated.discover(*given, analysis.tables, analysis.options)
    voom = ordinary_view(pooled_test(analysis.experiment))
    calls = {
        "calibrated": (found.padj, found.score),
        BASELINE: (voom.padj, voom.statistic),
        "voom_storey": (voom.padj * unchanged_share(voom.pvalue), voom.statistic),
    }
    if parts and "adjusted" in found.views:
        sphered = analysis.tables["sphered"]
        fixed = calibrated.discover(*given, {"sphered": sphered}, analysis.options)
        calls |= {f"{name}_view": (padj, found.score) for name, padj in found.views.items()}
        calls["sphered"] = fixed.views["adjusted"], sphered.observed
        calls["unlearned"] = fixed.padj, fixed.score
    return {
        name: (analysis.spread(padj), np.sign(analysis.spread(statistic)))
        for name, (padj, statistic) in calls.items()
    }
