"""limma's moderated t."""

from typing import Any

from dcut.attributes.r.session import design_matrix, r_function, statistics_of, to_r
from dcut.attributes.scales import limma_values
from dcut.attributes.table import Statistic
from dcut.attributes.tool_fit import ToolFit
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats

# Later versions of limma have a second estimator of the prior; `legacy` asks for Smyth's (2004).
MODERATED_FIT = """
function(values, design) {
    fit <- limma::lmFit(values, design)
    fit <- if ("legacy" %in% names(formals(limma::eBayes))) {
        limma::eBayes(fit, legacy = TRUE)
    } else {
        limma::eBayes(fit)
    }
    last <- ncol(design)
    c(cbind(
        fit$t[, last], fit$coefficients[, last], fit$stdev.unscaled[, last]^-2,
        fit$sigma^2, fit$s2.post, fit$df.residual, fit$df.total
    ))
}
"""


def prepare(experiment: Experiment) -> Statistic:
    """`lmFit` and `eBayes` on the transformed values."""
    experiment.design.residual_df()
    values = to_r(limma_values(experiment))
    return lambda labels: moderated_t("limma", values, design_matrix(labels, experiment.design))


def fit(experiment: Experiment) -> ToolFit:
    """The same on the true labelling, in full."""
    design = experiment.design
    return moderated_fit("limma", limma_values(experiment), design_matrix(design.tested, design))


def moderated_t(name: str, values: Any, design: Any) -> Floats:
    """The t of the design's last coefficient, for a matrix or voom's weighted values."""
    return _columns(name, values, design)[0]


def moderated_fit(name: str, values: Any, design: Any) -> ToolFit:
    """All that this t is made of."""
    _, effects, information, variances, moderated, df, total_df = _columns(name, values, design)
    return ToolFit(effects, information, variances, moderated, float(df[0]), float(total_df[0]))


def _columns(name: str, values: Any, design: Any) -> list[Floats]:
    found = statistics_of(r_function(name, MODERATED_FIT, "limma")(values, design))
    return list(found.reshape(7, -1))
