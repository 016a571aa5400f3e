"""Section 5. Theorem 5.1 is derived in Appendix F."""

from .notation import gp
from .section_2 import eigenvalue_lower

gp.erratum(
    "Section 5, rate of the eigenvalues",
    printed="decay(n) = Omega(exp(-n*log(n))) for d in 2..2, theta in [4, 4], n in 1..oo",
    repaired="lam(n) >= C_8*exp(-n*log(n) - n*(log(theta) + (1 + d/2)*log(d + 1) + d/2)) for n in 1..oo",
    using=[eigenvalue_lower],
    note="F10. By (8) and (91), lam(n) has the order of decay(n), and n^n*decay(n) tends to 0 once theta >= e."
    " What holds is ln lam(n) >= -n ln n - O(n).",
    survives="No proof uses it.",
)
