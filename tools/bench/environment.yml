name: lsalab-bench
channels: [conda-forge, nodefaults]
dependencies:
  - python >=3.12,<3.15
  - numpy >=2,<3
  - numba >=0.61,<1
