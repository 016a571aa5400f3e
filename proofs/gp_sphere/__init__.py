"""The audit of the lower bound for Gaussian process bandits on the sphere. Each module states one part of the paper."""

from importlib import import_module

from .notation import gp as gp

_PARTS = (
    "section_1 section_2 appendix_h1 appendix_h2 appendix_h3 appendix_d1 appendix_d2 appendix_h3_decay"
    " appendix_d2_width appendix_d3 appendix_c appendix_d4 appendix_e1 appendix_e2 section_3 appendix_b appendix_a"
    " appendix_f section_5 appendix_g beyond.antipode beyond.eigenvalues beyond.decay beyond.width beyond.overlaps"
    " beyond.explicit beyond.gain"
)
for _part in _PARTS.split():
    import_module(f".{_part}", __name__)
