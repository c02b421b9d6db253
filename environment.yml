name: lsalab
channels: [conda-forge, nodefaults]
dependencies:
  - go-nocgo >=1.26,<1.27
  - gopls >=0.20,<1
  - golangci-lint >=2.12,<3
  - python >=3.12,<3.14
  - jupyterlab >=4.4,<5
  - nbclient >=0.10,<1
  - nbconvert >=7.16,<8
  - nbgrader >=0.9.5,<0.10
  - beautifulsoup4 >=4.13,<5
  - pandoc >=3.12,<4
  - psutil >=7,<8
  - sphinx >=8.2,<9
  - myst-nb >=1.4,<2
  - furo >=2024.8,<2026
  - sphinx-copybutton >=0.5,<1
  - accessible-pygments >=0.0.5,<1
  - mathjax >=3.2,<4
  - selenium >=4.30,<5
  - ruff >=0.12,<1
  - mypy >=1.15,<3
  - types-docutils >=0.21,<1
