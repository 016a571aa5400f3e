"""Section 5. Theorem 5.1 is derived in Appendix F."""

from .appendix_d3 import slow_decay
from .notation import gp
from .section_2 import eigenvalue_lower

gp.erratum(
    "Section 5, rate of the eigenvalues",
    printed="decay(n) = Omega(exp(-n*log(n))) for d in 2..2, theta in [4, 4], n in 1..oo",
    repaired="lam(N) >= C_8*(growth*N)^(-N)",
    using=[eigenvalue_lower.at(n="N"), slow_decay],
    note="F10. By (8) and (91), lam(n) has the order of decay(n), and n^n*decay(n) tends to 0 once theta >= e."
    " What holds is ln lam(n) >= -n ln n - O(n).",
    survives="No proof uses it.",
)
