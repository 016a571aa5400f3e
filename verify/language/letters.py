"""How decorated letters are spelled as names: `\\hat\\sigma_n` is `sigma_hat_n`."""

import unicodedata

GREEK = frozenset({
    "alpha", "beta", "gamma", "delta", "epsilon", "varepsilon", "zeta", "eta", "theta", "vartheta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "pi", "varpi", "rho", "varrho", "sigma", "varsigma", "tau", "upsilon", "phi", "varphi",
    "chi", "psi", "omega", "Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega",
    "ell",
})  # fmt: skip
# The part of a name -> the commands that it stands for. The first is used for typesetting.
ACCENTS = {
    "hat": ("hat", "widehat"),
    "tilde": ("tilde", "widetilde"),
    "bar": ("bar", "overline"),
    "under": ("underline",),
    "check": ("check",),
    "cal": ("mathcal", "mathscr"),
}


def greek_name(character: str) -> str | None:
    """`alpha` for `α`, and None for what is not a Greek letter."""
    words = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "").split()
    if words[:1] != ["GREEK"] or len(character) != 1:
        return None
    name = words[-1].lower().replace("lamda", "lambda")
    name = name.capitalize() if "CAPITAL" in words else name
    return name if name in GREEK else None
