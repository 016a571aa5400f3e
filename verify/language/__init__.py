"""Other notations, in and out: sympy, LaTeX and MathML. Nothing here is trusted: each reading is echoed."""
