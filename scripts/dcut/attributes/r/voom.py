"""limma's moderated t with voom's precision weights."""

from dcut.arrays import Floats
from dcut.attributes.r.limma import moderated_t
from dcut.attributes.r.session import design_matrix, r_function, to_r
from dcut.attributes.scales import fixed_library_sizes, voom_counts
from dcut.attributes.table import Statistic
from dcut.design import Labelling
from dcut.experiment import Experiment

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
    counts, sizes = to_r(voom_counts(experiment)), fixed_library_sizes(experiment)
    if sizes is None:
        sizes = r_function("voom", TMM, "edgeR")(counts)
    voom = r_function("voom", VOOM, "limma")

    def statistic(labels: Labelling) -> Floats:
        design = design_matrix(labels, experiment.design)
        return moderated_t("voom", voom(counts, design, sizes), design)

    return statistic
