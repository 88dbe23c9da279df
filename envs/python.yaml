channels:
  - conda-forge
  - nodefaults
dependencies:
  - python =3.12
  - numpy =2.4
  - scipy =1.17
  - pandas =2.3
  - numba >=0.63
  - threadpoolctl >=3.5
  - jinja2 =3.1
  - charset-normalizer >=3.3
  - smart_open >=7.3.1
  - python-calamine >=0.6.1
  - orjson >=3.10
  - xlsxwriter >=3.2
  - anndata =0.12
  - rdata >=1.0
  - fonttools >=4.50
  - matplotlib-base >=3.10
