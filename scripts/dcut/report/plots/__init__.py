"""The report's plots, each defined once for the page and for its PDF."""

from collections.abc import Callable
from functools import partial

from dcut.diagnostics.findings import Findings
from dcut.report.plots import features, method, samples
from dcut.report.plots.canvas import Plot

PLOTS: dict[str, Callable[[Findings], Plot]] = {
    "libraries": samples.libraries,
    "filter": features.filtering,
    "pca": samples.pca,
    "correlation": samples.correlation,
    "volcano": features.volcano,
    "ma": features.ma,
    "heatmap": samples.heatmap,
    "boundary": method.boundary,
    "calls_by_fdr": method.calls_by_fdr,
    "scores": method.scores,
}


def draw_plots(findings: Findings) -> dict[str, Plot]:
    """Every plot of this contrast, laid out. Call within `canvas.styled`."""
    makers = dict(PLOTS)
    if len(findings.diagnostics.samples.components) > 1:
        makers["pca_without_blocks"] = partial(samples.pca, view=1)
    plots = {name: make(findings) for name, make in makers.items()}
    for plot in plots.values():
        plot.finish()
    return plots
