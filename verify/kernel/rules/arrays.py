"""Rules that leave vectors and matrices for numbers. `arrays/axioms.py` has the facts about them."""

from __future__ import annotations

from ..algebra import Algebra, algebra_of
from ..algebra.polys import Exponent, number_of, term_of
from ..arrays.notation import minus
from ..arrays.numbers import is_square, words_of
from ..arrays.shapes import mentions_arrays
from ..errors import require
from ..evaluation import Undefined, certain, settle
from ..goals import Goal, rule
from ..sorts import ARRAYS, BOOL
from ..terms import BINDERS, ONE, ZERO, Term, fresh, num, relation, substitute, subterms, var

_SIZES = ("opnorm", "eigencount", "rows", "cols")  # never negative


@rule
def compare_words(goal: Goal) -> list[Goal]:
    """Two arrays are equal if each coefficient in the normal form of their difference is 0: one premise each."""
    require(goal.claim.op == "equals", "the claim is not an equation between arrays")
    difference = words_of(algebra_of(goal.facts)).normal(minus(*goal.claim.args))
    return [goal.asking(relation(term_of(c), "==")) for c in difference.values()]


@rule
def compute(goal: Goal) -> list[Goal]:
    """No premise, for a claim about given arrays that rigorous evaluation finds defined and true."""
    require(not goal.claim.free, "the claim has variables")
    try:
        is_true = settle(lambda evaluator: certain(evaluator.truth(goal.claim)), {})
    except Undefined:
        is_true = False
    require(is_true, "evaluation does not show the claim")
    return []


@rule
def to_numbers(goal: Goal, *, expand_norms: bool) -> list[Goal]:
    """The goal with each number that is made of arrays in normal form, and a new variable for each of its atoms.

    An atom dot(v, v) becomes y^2 with y >= 0. Unless norms are expanded, so does a sum under the root of a norm.
    Facts that still mention arrays are dropped. At a point of the old goal, give each new variable the value that it
    stands for, or 1 if there is none: every term that was defined keeps its value. `defined` and `holds` would tell
    the difference, so a formula that has them is not rewritten.
    """
    naming = _Naming(goal, algebra_of(goal.facts), expand_norms)
    plain = [fact for fact in goal.facts if not mentions_arrays(fact)]
    rewritten = [naming.formula(fact) for fact in goal.facts if mentions_arrays(fact)]
    claim = naming.formula(goal.claim)
    require(not mentions_arrays(claim), "the claim is not about numbers alone")
    signs = [relation(y, ">=") for (atom, is_root), y in naming.names.items() if is_root or atom.op in _SIZES]
    kept = [f for f in rewritten if not mentions_arrays(f) and not (f.op == "==" and f.args[0] is f.args[1])]
    variables = (*(x for x in goal.variables if x.sort not in ARRAYS), *naming.names.values())
    return [Goal(variables, (), claim).assuming(*plain, *signs, *kept)]


class _Naming:
    def __init__(self, goal: Goal, algebra: Algebra, expand_norms: bool) -> None:
        self.scope, self.algebra, self.expand_norms = frozenset(goal.variables), algebra, expand_norms
        self.names: dict[tuple[Term, bool], Term] = {}  # (an atom, whether its root is meant) -> a variable
        self.taken = [t for t in subterms(goal.claim, *goal.facts, *goal.variables) if t.op in ("var", "opaque")]

    def formula(self, formula: Term) -> Term:
        return formula if any(t.op in ("defined", "holds") for t in subterms(formula)) else self.within(formula)

    def within(self, term: Term) -> Term:
        """`substitute` leaves a subterm alone where a binder hides one of its variables."""
        return substitute(term, {t: self.number(t) for t in self.outermost(term)})

    def outermost(self, term: Term) -> list[Term]:
        found, seen, pending = [], set(), [term]
        while pending:
            if (t := pending.pop()) not in seen and t.sort not in ARRAYS and mentions_arrays(t):
                seen.add(t)
                if _is_made_of_arrays(t) and t.free <= self.scope:
                    found.append(t)
                else:
                    pending += reversed(t.args)
        return found

    def number(self, t: Term) -> Term:
        total = ZERO
        for monomial, c in self.algebra.normal(t).items():
            product = num(c)
            for atom, e in monomial:
                power = self.power(atom, e, hides_root=t.op == "norm" and not self.expand_norms)
                product = power if product is ONE else product * power
            total = product if total is ZERO else total + product
        return total

    def power(self, atom: Term, e: Exponent, hides_root: bool) -> Term:
        base = atom
        if mentions_arrays(atom):
            # An atom with a fractional exponent is not negative.
            if is_square(self.algebra, atom) or (hides_root and e.denominator == 2):
                base, e = self.name(atom, is_root=True), 2 * e
            else:
                base = self.name(atom, is_root=False) if _is_made_of_arrays(atom) else self.within(atom)
        return base if e == 1 else base ** num(number_of(e))

    def name(self, atom: Term, *, is_root: bool) -> Term:
        if (atom, is_root) not in self.names:
            like = var("norm_") if is_root else var(f"{atom.op}_", atom.sort)
            self.names[atom, is_root] = y = fresh(like, self.taken)
            self.taken.append(y)
        return self.names[atom, is_root]


def _is_made_of_arrays(t: Term) -> bool:
    """For a term that mentions arrays: whether it is a number that cannot be rewritten argument by argument."""
    return t.sort != BOOL and (t.op in BINDERS or any(arg.sort in ARRAYS for arg in t.args))
