channels:
  - conda-forge
  - bioconda
  - nodefaults
dependencies:
  - python =3.12
  - numpy =2.4
  - scipy =1.17
  - pandas =2.3
  - r-base =4.4
  - rpy2 >=3.5
  - r-nbpseq =0.3.1
