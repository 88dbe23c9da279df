channels:
  - conda-forge
  - bioconda
  - nodefaults
dependencies:
  - python =3.12
  - numpy =2.4
  - scipy =1.17
  - pandas =2.3
  - r-base =4.5
  - rpy2 =3.6
  - bioconductor-bayseq =2.44.0
  - bioconductor-deseq2 =1.50.2
  - bioconductor-ebseq =2.8.0
  - bioconductor-edge =2.42.0
  - bioconductor-edger =4.8.2
  - bioconductor-limma =3.66.0
  - r-samr =3.0.1
  - r-statmod
