# The standard tools, each as its manual advises, filtering included. Every function takes the
# values, a 0/1 group, the blocks and whether the values are counts; it returns adjusted p-values.

design_of <- function(group, block) {
  if (length(unique(block)) > 1) model.matrix(~ group + factor(block)) else model.matrix(~group)
}

expressed <- function(values, design) {
  y <- edgeR::DGEList(values)
  edgeR::calcNormFactors(y[edgeR::filterByExpr(y, design), , keep.lib.sizes = FALSE])
}

adjusted <- function(p, values) unname(p.adjust(p, "BH")[rownames(values)])

moderated <- function(values, group, block, counts, surrogates) {
  design <- design_of(group, block)
  y <- if (counts) expressed(values, design) else values
  if (surrogates) {
    null <- design[, -2, drop = FALSE]
    found <- if (counts) sva::svaseq(edgeR::cpm(y) * mean(y$samples$lib.size) / 1e6, design, null)
    else sva::sva(y, design, null)
    if (found$n.sv > 0) design <- cbind(design, found$sv)
  }
  fit <- limma::eBayes(limma::lmFit(if (counts) limma::voom(y, design) else y, design))
  adjusted(fit$p.value[, 2], values)
}

peers <- list(
  voom = function(...) moderated(..., surrogates = FALSE),
  voom_sva = function(...) moderated(..., surrogates = TRUE),
  edger = function(values, group, block, counts) {
    design <- design_of(group, block)
    y <- edgeR::estimateDisp(expressed(values, design), design)
    table <- edgeR::glmQLFTest(edgeR::glmQLFit(y, design, robust = TRUE), coef = 2)$table
    adjusted(setNames(table$PValue, rownames(table)), values)
  },
  deseq2 = function(values, group, block, counts) {
    samples <- data.frame(group = factor(group), block = factor(block))
    formula <- if (nlevels(samples$block) > 1) ~ block + group else ~group
    fit <- DESeq2::DESeqDataSetFromMatrix(values, samples, formula)
    DESeq2::results(DESeq2::DESeq(fit, quiet = TRUE), alpha = 0.05)$padj
  },
  wilcoxon = function(values, group, block, counts) {
    y <- if (counts) edgeR::cpm(expressed(values, design_of(group, block))) else values
    paired <- length(unique(block)) == length(block) / 2
    test <- function(x) wilcox.test(x[group == 1], x[group == 0], paired = paired)$p.value
    adjusted(suppressWarnings(apply(y, 1, test)), values)
  }
)
