channels:
  - conda-forge
  - bioconda
  - nodefaults
dependencies:
  - python =3.11
  - numpy >=2.0
  - scipy >=1.13
  - pandas >=2.2
  - r-base =4.0
  - bioconductor-deseq =1.39.0
  - r-locfit
  - pip
  - pip:
      - rpy2==3.5.17
variables:
  RPY2_CFFI_MODE: ABI # pip's compiled rpy2 can be linked to another R on the machine
