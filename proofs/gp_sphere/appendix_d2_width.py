"""Appendix D.2, (43), (44) and property 2: the width of the peak. W stands for the paper's C-hat, and w = 2*W/N."""

from .appendix_d2 import profile
from .appendix_h3 import peak
from .appendix_h3_decay import decay
from .notation import gp
from .section_2 import angle

gp.define("C_43", "C_133(1)")

tail = gp.check(
    "(43)",
    "abs(F(N, r)) <= envelope(C_43, N, to_poles(r)) for N in 2..oo, r in [1/N, pi - 1/N]",
    using=[decay.at(c=1)],
)
gp.check("(44)", "envelope(K, N, K^(1/(eta_d + 1))/N) == eps*N^(2*eta_d - d + 1) == eps for K in (0, oo)")

falling = gp.check(
    "(44), any level",
    "envelope(K, N, r) <= level*eps for K in (0, oo), level in (0, oo), W in (0, oo), r in [W/N, oo)"
    " if level*W^(eta_d + 1) >= K",
)
leak = gp.check(
    "Lemma 4.1, outside the caps",
    "abs(F(N, r)) <= level*eps for N in 2..oo, level in (0, oo), W in [1, oo), r in [W/N, pi - W/N]"
    " if level*W^(eta_d + 1) >= C_43",
    using=[tail, falling.at(K="C_43", r="to_poles(r)")],
)
gp.check(
    "Lemma 4.1, property 2",
    "f(N, z, z) - f(N, x, z) > eps for N in 2..oo, W in [1, oo)"
    " if W^(eta_d + 1) > C_43 and W/N <= rho(x, z) <= pi - W/N",
    using=[angle, peak, profile, leak.at(level="C_43/W^(eta_d + 1)", r="rho(x, z)")],
    note="The open caps after (44) need W strictly above C_43^(2/(d+1)), since |f| <= eps allows f = eps.",
)
