"""Section 1.1: the known upper bounds, from sqrt(T*gamma_T)."""

from .notation import gp

gp.erratum(
    "Section 1.1, exponent for the SE kernel",
    printed="sqrt(T*log(T)^(d + 1)) == sqrt(T*log(T)^(d/2))*sqrt(log(T)) for T in 3..oo",
    repaired="sqrt(T*log(T)^(d + 1)) == sqrt(T*log(T)^d)*sqrt(log(T)) for T in 3..oo",
    note="F12. With gamma_T of order (ln T)^(d+1), the exponent under the root is d, as in Table 1, and not d/2.",
    survives="No proof uses it.",
)

matern = gp.block("for nu in (1/2, oo)")
matern.step("Section 1.1, power of T for the Matern kernel", "sqrt(T*T^(d/(2*nu + d))) == T^((nu + d)/(2*nu + d))")
matern.step("Section 1.1, power of ln T for the Matern kernel", "(4*nu + d)/(2*nu + d) <= 2")
