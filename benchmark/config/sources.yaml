# The published files: a path in a GitHub repository at a commit, or a path on GEO's server.
# A file without `sha256` has never been downloaded by this project; its digest goes to the log.
ERCC_Controls_Analysis.txt:
  repository: bartongroup/profDGE48
  commit: "5ff79149b1eb06629f6dea059c586ebd34086106"
  path: Annotations/ERCC_Controls_Analysis.txt
  sha256: "5151b394332477301851404d37b907cb6f27c9aaa2569e288531a839d6ca2b3b"
Snf2_countdata.tar.gz:
  repository: bartongroup/profDGE48
  commit: "5ff79149b1eb06629f6dea059c586ebd34086106"
  path: Preprocessed_data/Snf2_countdata.tar.gz
  sha256: "8cafcaa7052a760cbec9196605f1e588c58c76f772db064ace599c0bf07d727a"
WT_countdata.tar.gz:
  repository: bartongroup/profDGE48
  commit: "5ff79149b1eb06629f6dea059c586ebd34086106"
  path: Preprocessed_data/WT_countdata.tar.gz
  sha256: "11b33cf3fb8bd9b7c229c81ec00f3ab502f61a1715d0f59821b9bc7a7eb625ac"
exclude.lst:
  repository: bartongroup/profDGE48
  commit: "5ff79149b1eb06629f6dea059c586ebd34086106"
  path: Bad_replicate_identification/exclude.lst
  sha256: "57d5e5a7512388b7df2255095b0cb0938438658256262e29b60cd12056214a5e"
example.txt.mat:
  repository: beiyuanzhe/DiscriminantCut
  commit: "d9ae63e89e9bbebf9a10be6b097645b4ef3001b6"
  path: data/example.txt.mat
  sha256: "844c0bad82cdc8fce71a3957999101adbddfd48ea1e5ebac32b837f2d67a3a29"
ILM_refseq_gene_AGR.rda:
  repository: bioc/seqc
  commit: "301ac11dfd6be2270dae55b232d6191c06d011b4"
  path: data/ILM_refseq_gene_AGR.rda
ILM_refseq_gene_COH.rda:
  repository: bioc/seqc
  commit: "301ac11dfd6be2270dae55b232d6191c06d011b4"
  path: data/ILM_refseq_gene_COH.rda
  sha256: "b03b69ba5e2bc85640f82466d66ebf85e27a22b58806112296b490b20a91fb15"
taqman.rda:
  repository: bioc/seqc
  commit: "301ac11dfd6be2270dae55b232d6191c06d011b4"
  path: data/taqman.rda
  sha256: "07722034cf2104af0c57fa1040ca58260891e84589498cd2904f3b5f489c9627"
montgomery.rda:
  repository: bioc/tweeDEseqCountData
  commit: "25ac306fbf1a9073ef84aa66dcf3f47e9315dfaf"
  path: data/montgomery.rda
  sha256: "4817c003fec8f3c7a9167e13a48362536c803c96bfc7c19e76230bba48f0c9c9"
pickrell1.rda:
  repository: bioc/tweeDEseqCountData
  commit: "25ac306fbf1a9073ef84aa66dcf3f47e9315dfaf"
  path: data/pickrell1.rda
  sha256: "7111ef11bb5a560228dab170ff3e45c3a0454398ad233006bddde6de26e11316"
kidney.rda:
  repository: cran/SimSeq
  commit: "5968ad0a60381006e1d0aa22dc8dccd7cd60489a"
  path: data/kidney.rda
  sha256: "8b7ab8fd6bdea6cc9154491991132b3e2207e0721ce54540007fdd7dcb5377cb"
singh2002.rda:
  repository: cran/sda
  commit: "e63199d889983ff06c3474cf1c09189a2f7d80d7"
  path: data/singh2002.rda
  sha256: "b9d09321644e79973bb0e0fbac519c55f5eca1356d1fa2c68d9e2116a48912e2"
methylData.rds:
  repository: transbioZI/BioMM
  commit: "e595603d83e16b25310ac7569c31f1d122ed9939"
  path: inst/extdata/methylData.rds
  sha256: "aef126d4207d73b88a7e1645d4ad4e18428561d7d057ca34911cd9752bc1a438"
GSE34099_series_matrix.txt.gz:
  path: GSE34nnn/GSE34099/matrix/GSE34099_series_matrix.txt.gz
GSE49114_series_matrix.txt.gz:
  path: GSE49nnn/GSE49114/matrix/GSE49114_series_matrix.txt.gz
GSE49114_RAW.tar:
  path: GSE49nnn/GSE49114/suppl/GSE49114_RAW.tar
TB_indian.rds:
  repository: bioc/TBSignatureProfiler
  commit: "d718e085d3220507fb7edc7c1717462b13ed75b2"
  path: data/TB_indian.rds
  sha256: "dab7582313877fe4a24746510f289d34a79e208e1e08bfbb7e3f3b898f43048c"
rnaseq_count_matrix.rda:
  repository: nkurniansyah/Olivia
  commit: "4eebbbec8de373069b9339766d4030c2e700b6c7"
  path: data/rnaseq_count_matrix.rda
  sha256: "4fc99711613d18ec6532d65958bbc3d3acb955b6d3457279f2b8157e87d9c247"
Truculture_data.RData:
  repository: nsmackler/status_genome_2016
  commit: "4265b6a83d58871aee77f8a18e9ef1345b307977"
  path: Truculture_data.RData
  sha256: "13870480a2aeba831e5f0fb7fdd5ac84add5acf966954c28d083c5db040ffdcd"
tb_suscept_counts.txt:
  repository: jdblischak/tb-suscept
  commit: "725a23f2f12337af5ec7a5a4fec9678a5151f7f7"
  path: data/counts.txt
  sha256: "4983542f38613e70677e4be6db188bf3dbed7a266682465b2859f6f089092c59"
tb_suscept_samples.txt:
  repository: jdblischak/tb-suscept
  commit: "725a23f2f12337af5ec7a5a4fec9678a5151f7f7"
  path: data/experiment-info-filtered.txt
  sha256: "97c8ab60a9734794c4a6cd7bb16cb0f051f32aa7a781b29711e805455044f25e"
zhang.data.sub.rda:
  repository: CenterForStatistics-UGent/SPsimSeq
  commit: "52e5444c823a24435da62d2f19b6658cdb4b8562"
  path: data/zhang.data.sub.rda
  sha256: "06cd6cb4e39caf9deee83330869531f621396dc8e859b2f860b47a9da08ba480"
pig_counts.rda:
  repository: ntyet/csrnaseq
  commit: "c4659aa8fc6165b8fc9c566ea267c41a5dd52fb0"
  path: data/counts.rda
  sha256: "89bfce00c8e7564bb96d1d67887455c561a4e13e00dc0aae271234758587c059"
pig_covset.rda:
  repository: ntyet/csrnaseq
  commit: "c4659aa8fc6165b8fc9c566ea267c41a5dd52fb0"
  path: data/covset.rda
  sha256: "6094df1e4e0aaa58261be73ada719646dbf93b1a52caf2dd04de4a0438396bff"
