title: lsalab
author: the lsalab project
copyright: ""
only_build_toc_files: true
execute:
  execute_notebooks: "off"
parse:
  myst_enable_extensions: [amsmath, dollarmath]
sphinx:
  config:
    # The defaults, less those that add scripts which we do not use.
    extensions: [jupyter_book, myst_nb, sphinx_book_theme, sphinx_comments, sphinx_copybutton, sphinx_external_toc]
    html_show_copyright: false
    mathjax_path: tex-svg-full.js
    myst_dmath_double_inline: true
    myst_heading_anchors: 4
    # Pygments has no lexer for some fenced languages, such as csv.
    suppress_warnings: [myst.domains, misc.highlighting_failure]
