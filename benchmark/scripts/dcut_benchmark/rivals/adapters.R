# The rivals that are R packages, each as its manual advises. Every function takes the counts and a
# 0/1 group, and returns for each feature the smallest target FDR at which it is called, or NA.
# `peers`, `expressed` and `adjusted` come from peers.R.

as_peer <- function(peer) {
  function(counts, group) peer(counts, group, block = numeric(length(group)), counts = TRUE)
}

rivals <- list(
  bayseq = function(counts, group) {
    models <- list(same = rep(1, length(group)), different = group + 1)
    fit <- new(
      getClass("countData", where = asNamespace("baySeq")),
      data = counts, replicates = factor(group), groups = models
    )
    baySeq::libsizes(fit) <- baySeq::getLibsizes(fit)
    fit@annotation <- data.frame(feature = rownames(counts))
    fit <- baySeq::getPriors.NB(fit, samplesize = 1000, cl = NULL, verbose = FALSE)
    fit <- baySeq::getLikelihoods(fit, bootStraps = 3, cl = NULL, verbose = FALSE)
    top <- baySeq::topCounts(fit, group = "different", number = nrow(counts))
    top$FDR.different[match(rownames(counts), top$feature)]
  },
  deseq = function(counts, group) {
    library(locfit) # DESeq looks for it on the search path
    fit <- BiocGenerics::estimateSizeFactors(DESeq::newCountDataSet(counts, factor(group)))
    # Where the default, parametric trend fails, DESeq's message advises the local one.
    fit <- tryCatch(
      BiocGenerics::estimateDispersions(fit),
      error = function(condition) BiocGenerics::estimateDispersions(fit, fitType = "local")
    )
    DESeq::nbinomTest(fit, "0", "1")$padj
  },
  deseq2 = as_peer(peers$deseq2),
  ebseq = function(counts, group) {
    fit <- EBSeq::EBTest(
      counts,
      Conditions = factor(group), sizeFactors = EBSeq::MedianNorm(counts),
      maxround = if (packageVersion("EBSeq") < "2.0") 5 else 50
    )
    # The default, hard threshold calls a feature if its chance of no change is below the target,
    # unless a fold-change filter bars it. A target of 1 shows those filters for every feature.
    unchanged <- EBSeq::GetPPMat(fit)[, "PPEE"]
    eligible <- names(unchanged) %in% EBSeq::GetDEResults(fit, FDR = 1)$DEfound
    replace(unchanged, !eligible, 1)[rownames(counts)]
  },
  edger = function(counts, group) {
    y <- expressed(counts, model.matrix(~group))
    y$samples$group <- factor(group)
    table <- edgeR::exactTest(edgeR::estimateDisp(y, model.matrix(~group)))$table
    adjusted(setNames(table$PValue, rownames(table)), counts)
  },
  nbpseq = function(counts, group) {
    factors <- NBPSeq::estimate.norm.factors(counts)
    NBPSeq::nbp.test(counts, group, 0, 1, norm.factors = factors, print.level = 0)$q.values
  },
  odp = function(counts, group) {
    logs <- edgeR::cpm(expressed(counts, model.matrix(~group)), log = TRUE)
    study <- edge::build_study(logs, grp = factor(group), sampling = "static")
    fit <- edge::odp(study, verbose = FALSE)
    edge::qvalueObj(fit)$qvalues[match(rownames(counts), rownames(logs))]
  },
  samseq = function(counts, group) {
    # samr 3.0 sorts with a pivot in single precision, which misranks near ties and can loop forever.
    ranks <- function(x) matrixStats::colRanks(x, ties.method = "first", preserveShape = TRUE)
    assignInNamespace("rankcol", ranks, "samr")
    fit <- samr::SAMseq(
      counts, group + 1,
      resp.type = "Two class unpaired", genenames = rownames(counts), fdr.output = 1
    )
    table <- rbind(fit$siggenes.table$genes.up, fit$siggenes.table$genes.lo)
    # A feature that is in neither list is called at no threshold.
    levels <- setNames(rep(1, nrow(counts)), rownames(counts))
    replace(levels, table[, "Gene ID"], pmin(as.numeric(table[, "q-value(%)"]) / 100, 1))
  },
  voom = as_peer(peers$voom),
  vst_limma = function(counts, group) {
    seen <- counts[rowSums(counts) > 0, , drop = FALSE]
    stable <- DESeq2::varianceStabilizingTransformation(seen, blind = TRUE)
    fit <- limma::eBayes(limma::lmFit(stable, model.matrix(~group)))
    adjusted(fit$p.value[, 2], counts)
  }
)
