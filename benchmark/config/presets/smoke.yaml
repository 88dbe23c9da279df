# Every rule once, on tiny settings. Its numbers mean nothing.
bei2016:
  genes: 1000
  permutations: 10
  attempts: 2
  bootstrap_genes: 20
  bootstrap_datasets: 39
  methylation_seeds: 2
  simulation: montgomery-6v6-100-100
  seqc: seqc_coh-4v4
  experiments:
    typical:
      data: montgomery
      sizes: [6]
      changes: [100-100]
      runs: {bei2016: 3, calibrated: 3, voom: 3, edger: 2, poissonseq: 3, tspm: 3, shrinkseq: 1}
    grid:
      data: montgomery
      sizes: [2, 4]
      changes: [100-100, 200-0]
      runs: {bei2016: 2, calibrated: 2}
    seqc:
      data: seqc_coh
      sizes: [4]
      runs: {bei2016: 2, calibrated: 2, poissonseq: 2}
thinning:
  settings: [yeast48-6v6-both]
  contrasts: [yeast48-3v3]
  signals: {real: 2}
  contrast_peer_runs: 1
  runs: 1
  peer_runs: 1
designs:
  studies: [yeast48]
  scenarios: [shared200]
  runs: 1
  effect_runs: 1
gene_sets:
  gmt: benchmark/config/smoke.gmt
  cohorts: [yeast48]
  sizes: [3]
  runs: {none: 1, random: 1, planted: 1}
  camera_runs: 1
  whole: {yeast48: WT}
  many: 0
tags:
  size: 0.01
  settings: [simulated-4v4-both]
  runs: 2
  slow_runs: 1
