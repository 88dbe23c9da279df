"""The plots, each built and laid out once for the page and for its PDF."""

from collections.abc import Callable
from functools import partial

from dcut.diagnostics.findings import Findings
from dcut.diagnostics.sample_checks import SampleChecks
from dcut.report.plots import features, method, patterns, samples
from dcut.report.plots.canvas import Plot
from dcut.saving.outputs import COVARIATE_FIGURES

Makers = dict[str, Callable[[], Plot]]


def sample_plots(checks: SampleChecks) -> Makers:
    """What a contrast and the whole study both show."""
    plots = {"libraries": samples.libraries, "correlation": samples.correlation}
    makers: Makers = {name: partial(plot, checks) for name, plot in plots.items()}
    return {**makers, "pca": partial(samples.pca, checks)}


def contrast_plots(findings: Findings) -> Makers:
    """Every plot that this contrast has, by the name of its PDF file."""
    checks = findings.diagnostics.samples
    plots = {
        "volcano": features.volcano,
        "ma": features.ma,
        "heatmap": samples.heatmap,
        "filter": features.filtering,
        "boundary": method.boundary,
        "scores": method.scores,
        "calls_by_fdr": method.calls_by_fdr,
    }
    makers: Makers = {name: partial(plot, findings) for name, plot in plots.items()}
    makers |= sample_plots(checks)
    if findings.joint and findings.called:
        makers["patterns"] = partial(patterns.patterns, findings)
    if len(checks.components) > 1:
        makers["pca_without_blocks"] = partial(samples.pca, checks, 1)
    for name, column in zip(COVARIATE_FIGURES, checks.roster.covariates, strict=False):
        makers[name] = partial(samples.pca_by, checks, column)
    return makers


def draw(makers: Makers) -> dict[str, Plot]:
    """The plots, laid out. Call within `canvas.styled`."""
    plots = {name: make() for name, make in makers.items()}
    for plot in plots.values():
        plot.finish()
    return plots
