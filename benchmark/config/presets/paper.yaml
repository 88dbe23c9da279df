# The paper's full grid on its own SEQC, methylation and RNA-seq data. For a cluster.
bei2016:
  seqc: seqc_agr-6v6
  site: seqc_agr
  rnaseq: GSE49114
  methylation: GSE34099
  experiments:
    grid:
      data: montgomery
      sizes: [4, 5, 6, 8, 10]
      changes: &changes [400-400, 500-500, 600-600, 1000-0]
      runs: &runs {bei2016: 100, calibrated: 100, rivals: 100}
    small:
      data: montgomery
      sizes: [2, 3]
      changes: *changes
      runs: *runs
    normalised:
      data: montgomery_normalised
      sizes: [6]
      changes: [500-500]
      runs: *runs
    seqc:
      data: seqc_agr
      sizes: [4, 5, 6, 7, 8]
      runs: *runs
tags:
  source: GSE10782
