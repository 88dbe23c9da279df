"""DESeq2's Wald statistic."""

from dcut.attributes.r.session import design_matrix, r_function, statistics_of
from dcut.attributes.scales import deseq2_counts
from dcut.attributes.table import Statistic
from dcut.design import Labelling
from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats

LARGEST_INTEGER = 2**31 - 1

DATA_SET = """
function(counts, size_factors) {
    storage.mode(counts) <- "integer"
    samples <- data.frame(sample = seq_len(ncol(counts)))
    data <- DESeq2::DESeqDataSetFromMatrix(counts, samples, ~ 1)
    DESeq2::`sizeFactors<-`(data, value = size_factors)
}
"""

# The steps of DESeq(), without its replacement of outliers. If the parametric trend fails, DESeq2
# itself turns to a local one and says so. If no trend can be fitted it stops, and advises this.
# Cook's distances serve only to find outliers, and take a third of a fit. No argument turns them
# off, so our copy of the test finds a stand-in first; under any other name it finds DESeq2's own.
WALD = """
function(data, design) {
    data <- DESeq2::`design<-`(data, value = design)
    data <- DESeq2::estimateDispersionsGeneEst(data, modelMatrix = design, quiet = TRUE)
    data <- tryCatch(
        DESeq2::estimateDispersionsMAP(
            DESeq2::estimateDispersionsFit(data, fitType = "parametric", quiet = TRUE),
            modelMatrix = design, quiet = TRUE
        ),
        error = function(condition) {
            message(
                "no dispersion trend could be fitted in one labelling, ",
                "so the gene-wise estimates are used. DESeq2 said: ", conditionMessage(condition)
            )
            DESeq2::`dispersions<-`(data, value = S4Vectors::mcols(data)$dispGeneEst)
        }
    )
    test <- DESeq2::nbinomWaldTest
    skipped <- list(calculateCooksDistance = function(object, ...) 0 * DESeq2::counts(object))
    environment(test) <- list2env(skipped, parent = environment(test))
    data <- test(data, betaPrior = FALSE, modelMatrix = design, quiet = TRUE)
    S4Vectors::mcols(data)[[paste0("WaldStatistic_", tail(DESeq2::resultsNames(data), 1))]]
}
"""


def prepare(experiment: Experiment) -> Statistic:
    """A full refit for each labelling, with the experiment's size factors."""
    experiment.design.residual_df()
    counts = deseq2_counts(experiment)
    if counts.max() > LARGEST_INTEGER:
        raise InputError(
            f"DESeq2 takes counts up to {LARGEST_INTEGER:,}, but one is {counts.max():,.0f}. "
            "Engine `native` has no such limit."
        )
    data = r_function("deseq2", DATA_SET, "DESeq2")(counts, experiment.size_factors)
    wald = r_function("deseq2", WALD, "DESeq2")

    def statistic(labels: Labelling) -> Floats:
        return statistics_of(wald(data, design_matrix(labels, experiment.design)))

    return statistic
