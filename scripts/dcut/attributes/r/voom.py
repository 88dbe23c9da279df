"""limma's moderated t with voom's precision weights."""

from dcut.attributes.r.limma import moderated_fit, moderated_t
from dcut.attributes.r.session import design_matrix, r_function, statistics_of, to_r
from dcut.attributes.scales import fixed_library_sizes, voom_counts
from dcut.attributes.table import Statistic
from dcut.attributes.tool_fit import ToolFit
from dcut.design import Labelling
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats

TMM = """
function(counts) colSums(counts) * edgeR::calcNormFactors(counts, method = "TMM")
"""

# Later versions of limma can choose the span from the number of features. Shifting each row changes
# no t, but gives a constant feature a variance of exactly 0 instead of a rounding error.
VOOM = """
function(counts, design, sizes) {
    weighted <- if ("adaptive.span" %in% names(formals(limma::voom))) {
        limma::voom(counts, design, lib.size = sizes, span = 0.5, adaptive.span = FALSE)
    } else {
        limma::voom(counts, design, lib.size = sizes, span = 0.5)
    }
    weighted$E <- weighted$E - weighted$E[, 1]
    weighted
}
"""


def prepare(experiment: Experiment) -> Statistic:
    """Library sizes once; `voom`, `lmFit` and `eBayes` for each labelling."""
    experiment.design.residual_df()
    counts, sizes = to_r(voom_counts(experiment)), library_sizes(experiment)
    voom = r_function("voom", VOOM, "limma")

    def statistic(labels: Labelling) -> Floats:
        design = design_matrix(labels, experiment.design)
        return moderated_t("voom", voom(counts, design, sizes), design)

    return statistic


def library_sizes(experiment: Experiment) -> Floats:
    """By TMM under the standard normalisation, else in proportion to the size factors."""
    if (sizes := fixed_library_sizes(experiment)) is not None:
        return sizes
    return statistics_of(r_function("voom", TMM, "edgeR")(voom_counts(experiment)))


def fit(experiment: Experiment, sizes: Floats) -> ToolFit:
    """The true labelling's fit, in full."""
    design = design_matrix(experiment.design.tested, experiment.design)
    found = r_function("voom", VOOM, "limma")(voom_counts(experiment), design, sizes)
    return moderated_fit("voom", found, design)


def weighted(experiment: Experiment, sizes: Floats) -> tuple[Floats, Floats]:
    """voom's values, and their weights on the true labelling."""
    design = design_matrix(experiment.design.tested, experiment.design)
    found = r_function("voom", VOOM, "limma")(voom_counts(experiment), design, sizes)
    flat = r_function("voom", "function(found) c(t(found$E), t(found$weights))")(found)
    values, weights = statistics_of(flat).reshape(2, *experiment.values.shape)
    return values, weights
