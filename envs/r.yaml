channels:
  - conda-forge
  - bioconda
  - nodefaults
dependencies:
  - python =3.12
  - numpy =2.4
  - r-base =4.5
  - rpy2 =3.6
  - bioconductor-deseq2 =1.50.2
  - bioconductor-limma =3.66.0
  - bioconductor-edger =4.8.2
  - r-samr =3.0.1
