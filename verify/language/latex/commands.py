"""The commands and symbols that the reader knows."""

import re

from verify.kernel.functions import ABBREVIATIONS, FUNCTIONS, SPELLINGS
from verify.language.letters import ACCENTS


def _each(value: tuple[str, str], spellings: str) -> dict[str, tuple[str, str]]:
    return dict.fromkeys(spellings.split(), value)


def _refused(reason: str, spellings: str) -> dict[str, tuple[str, str]]:
    return {spelling: ("BAD", reason.replace("@", spelling)) for spelling in spellings.split()}


# A spelling -> the kind and the text of its lexeme. The text of a BAD or VAGUE one is the reason for refusing it.
SYMBOLS: dict[str, tuple[str, str]] = {
    **_each(("RELATION", "<="), r"\le \leq \leqslant \leqq <= ≤ ⩽ ≦"),
    **_each(("RELATION", ">="), r"\ge \geq \geqslant \geqq >= ≥ ⩾ ≧"),
    **_each(("RELATION", "<"), r"< \lt"),
    **_each(("RELATION", ">"), r"> \gt"),
    **_each(("RELATION", "=="), "= =="),
    **_each(("RELATION", "!="), r"\ne \neq ≠"),
    **_each(("RELATION", ":="), r":= \coloneqq \coloneq \triangleq \defeq ≔"),
    **_each(("RELATION", "=:"), r"=: \eqqcolon"),
    **{
        spelling: ("VAGUE", f"{spelling} is not an exact relation between numbers")
        for spelling in (
            r"\approx", r"\sim", r"\simeq", r"\ll", r"\gg", r"\propto", r"\to", r"\rightarrow", r"\equiv", r"\preceq",
            r"\succeq", r"\prec", r"\succ", r"\subset", r"\subseteq", r"\lessapprox", r"\gtrapprox", "≈", "≪", "≫", "→",
        )
    },
    **{
        spelling: ("VAGUE", f"{spelling} is not an exact relation; state it with {sign} in the statement language")
        for command, sign in ((r"\lesssim", "≲"), (r"\gtrsim", "≳"), (r"\asymp", "≍"))
        for spelling in (command, sign)
    },
    **_each(("LOGIC", "implies"), r"\Rightarrow \Longrightarrow \implies \Leftarrow \Longleftarrow \impliedby ⇒"),
    **_each(("LOGIC", "iff"), r"\Leftrightarrow \Longleftrightarrow \iff ⇔"),
    **_each(("SIGN", "+"), "+"),
    **_each(("SIGN", "-"), "- − –"),
    **_each(("TIMES", "*"), r"\cdot \times * \ast · × ⋅ ∗"),
    **_each(("SLASH", "/"), r"/ \div ÷"),
    **_each(("LATTICE", "min"), r"\wedge \land ∧"),
    **_each(("LATTICE", "max"), r"\vee \lor ∨"),
    **_each(("INFIX", "over"), r"\over"),
    **_each(("INFIX", "choose"), r"\choose"),
    **_each(("OPEN", "("), "("),
    **_each(("CLOSE", "("), ")"),
    **_each(("OPEN", "["), r"[ \lbrack"),
    **_each(("CLOSE", "["), r"] \rbrack"),
    **_each(("OPEN", "{"), r"\{ \lbrace"),
    **_each(("CLOSE", "{"), r"\} \rbrace"),
    **_each(("OPEN", "floor"), r"\lfloor ⌊"),
    **_each(("CLOSE", "floor"), r"\rfloor ⌋"),
    **_each(("OPEN", "ceil"), r"\lceil ⌈"),
    **_each(("CLOSE", "ceil"), r"\rceil ⌉"),
    **_each(("OPEN", "abs"), r"\lvert"),
    **_each(("CLOSE", "abs"), r"\rvert"),
    **_each(("BAR", "abs"), r"| \vert"),
    **_each(("NORM", "norms and vectors are not read"), r"\| \Vert \lVert \rVert \parallel ‖"),
    **_each(("COMMA", ","), ","),
    **_each(("COMMA", ";"), ";"),
    **_each(("STOP", "."), "."),
    **_each(("COLON", ":"), r": \colon"),
    **_each(("BANG", "!"), "!"),
    **_each(("IN", "in"), r"\in ∈"),
    **_each(("WORD", "for"), r"\forall ∀"),
    **_each(("DOTS", "..."), r"\dots \ldots \cdots \dotsc \dotsb ... …"),
    **_each(("NUMBER", "oo"), r"\infty ∞"),
    **_refused("@ stands for two relations; write each one", r"\pm \mp ±"),
    **_refused("the reach of this @ is not plain; write \\sqrt{...}", "√"),
    **_refused("@ has no agreed base; write \\log_2 or \\log_{10}", r"\lg"),
    **_refused("vectors and matrices are not read", r"\top \langle \rangle \nabla \det \otimes \dagger"),
    **_refused("probabilities and expectations are not read", r"\Pr \mid"),
    **_refused("@ is not read; state the bound for every point instead", r"\sup \inf \lim \limsup \liminf \exists"),
    **_refused("derivatives are not read; write diff(expr, x) in the statement language", r"\partial"),
    **_refused("% starts a comment in TeX; remove it, and write a percentage as a fraction", r"% \%"),
}  # fmt: skip

# A space -> its width, in eighteenths of a quad.
SPACES = {r"\,": 3, r"\thinspace": 3, r"\:": 4, r"\>": 4, r"\;": 5, "\\ ": 6, "\\\n": 6, "~": 6, r"\enspace": 9,
          r"\quad": 18, r"\qquad": 36, r"\hfill": 36}  # fmt: skip
IGNORED = frozenset({
    r"\!", "&", "$", r"\[", r"\]", r"\(", r"\)", r"\displaystyle", r"\textstyle", r"\scriptstyle", r"\limits",
    r"\nolimits", r"\nonumber", r"\notag", r"\qedhere", r"\allowbreak", r"\mathstrut", r"\strut", "\ufeff", "\u200b",
})  # fmt: skip
IGNORED_WITH_ARGUMENT = frozenset({r"\label", r"\tag", r"\hspace", r"\phantom", r"\hphantom", r"\vphantom", r"\color",
                                   r"\textcolor"})  # fmt: skip
DISPLAYS = frozenset({
    "equation", "align", "aligned", "alignat", "alignedat", "flalign", "gather", "gathered", "multline", "split",
    "eqnarray", "displaymath",
})  # fmt: skip
TRANSPARENT = frozenset({r"\boxed", r"\ensuremath", r"\smash", r"\mathop", r"\mathrel", r"\lefteqn", r"\mathopen",
                         r"\mathclose"})  # fmt: skip
ANNOTATED = frozenset({r"\overset", r"\stackrel", r"\underset"})
# Over or under a relation, these make it one in distribution or in the limit.
WEAKENING = re.compile(r"(?:\\(?:math|text)[a-z]*)?(?:[dD.]|law|dist|\\cdot|\\sim)|.*(?:\\to(?![a-z])|rightarrow|→).*")
DELIMITED = {r"\abs": (r"\lvert", r"\rvert"), r"\floor": (r"\lfloor", r"\rfloor"), r"\ceil": (r"\lceil", r"\rceil")}
SIZES = {
    rf"\{size}{side}": kind
    for size in ("big", "Big", "bigg", "Bigg")
    for side, kind in (("", ""), ("m", ""), ("l", "OPEN"), ("r", "CLOSE"))
} | {r"\left": "OPEN", r"\right": "CLOSE", r"\middle": "", r"\mleft": "OPEN", r"\mright": "CLOSE"}
TWO_ARGUMENTS = {
    **dict.fromkeys((r"\frac", r"\tfrac", r"\dfrac", r"\cfrac", r"\nicefrac", r"\sfrac"), "FRACTION"),
    **dict.fromkeys((r"\binom", r"\tbinom", r"\dbinom"), "BINOMIAL"),
}
BIG_OPERATORS = {r"\sum": "sum", r"\prod": "prod", r"\int": "integral", "∑": "sum", "∏": "prod", "∫": "integral"}
UPRIGHT = frozenset({r"\mathrm", r"\operatorname", r"\text", r"\textrm", r"\textup", r"\textnormal", r"\mathsf",
                     r"\mathit", r"\mbox", r"\mathtt", r"\textsc", r"\textit"})  # fmt: skip
BOLD = frozenset({r"\bm", r"\mathbf", r"\boldsymbol", r"\vec", r"\pmb"})
ACCENT_OF = {f"\\{command}": part for part, commands in ACCENTS.items() for command in commands}
MARKS = {"*": "star", r"\ast": "star", r"\star": "star", r"\prime": "prime", r"\max": "max", r"\min": "min"}

TRIGONOMETRIC = frozenset({"sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth"})
# An operator's name -> the function. Greek names are letters first: see `expressions`.
OPERATORS = {
    name: SPELLINGS.get(name, name)
    for name in (*FUNCTIONS, *ABBREVIATIONS, *SPELLINGS)
    if SPELLINGS.get(name, name) not in ("gamma", "zeta", "beta", "normcdf", "pi", "oo", "prod", "mod")
} | {"KL": "kl", "sgn": "sign", "Erf": "erf", "Erfc": "erfc"}
# Words between the parts of a statement -> what they introduce.
WORDS = {
    **dict.fromkeys(("for", "for all", "for every", "for any", "for each", "all"), "for"),
    **dict.fromkeys(("if", "when", "whenever", "provided", "provided that", "with", "such that", "s.t."), "if"),
    **dict.fromkeys(("then", "we have"), "then"),
    "and": "and",
    "where": "where",
}
