"""The audit of the lower bound for Gaussian process bandits on the sphere. Each module states one part of the paper."""

from . import (  # noqa: F401
    appendix_d1,
    appendix_d2,
    appendix_d2_width,
    appendix_d3,
    appendix_f,
    appendix_h1,
    appendix_h2,
    appendix_h3,
    appendix_h3_decay,
    section_1,
    section_2,
    section_5,
)  # fmt: skip
from .notation import gp as gp
