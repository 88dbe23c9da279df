"""limma's moderated t."""

from typing import Any

from dcut.arrays import Floats
from dcut.attributes.r.session import design_matrix, r_function, statistics_of, to_r
from dcut.attributes.scales import limma_values
from dcut.attributes.table import Statistic
from dcut.experiment import Experiment

# Later versions of limma have a second estimator of the prior; `legacy` asks for Smyth's (2004).
MODERATED_T = """
function(values, design) {
    fit <- limma::lmFit(values, design)
    fit <- if ("legacy" %in% names(formals(limma::eBayes))) {
        limma::eBayes(fit, legacy = TRUE)
    } else {
        limma::eBayes(fit)
    }
    fit$t[, ncol(design)]
}
"""


def prepare(experiment: Experiment) -> Statistic:
    """`lmFit` and `eBayes` on the transformed values."""
    experiment.design.residual_df()
    values = to_r(limma_values(experiment))
    return lambda labels: moderated_t("limma", values, design_matrix(labels, experiment.design))


def moderated_t(name: str, values: Any, design: Any) -> Floats:
    """The t of the design's last coefficient, for an R matrix or voom's weighted values."""
    return statistics_of(r_function(name, MODERATED_T, "limma")(values, design))
