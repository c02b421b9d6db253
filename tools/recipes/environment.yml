name: lsalab-recipes
channels: [conda-forge, nodefaults]
dependencies:
  - python >=3.12,<3.14
  - gymnasium >=1.2,<2
  - numpy >=2,<3
  - pandas >=2,<4
