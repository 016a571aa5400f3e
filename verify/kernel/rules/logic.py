"""Connectives, quantifiers, lemmas and equality. In the figures, G stands for the facts and C for the claim."""

from __future__ import annotations

from ..axioms import axiom_statement
from ..errors import Rejected, require
from ..evident import is_evident, opened, unfolded_conditions, without_redundant_facts
from ..goals import Formula, Goal, Value, rule
from ..statements import Statement
from ..terms import (
    BOOL,
    INT,
    REAL,
    Term,
    between,
    conjunction,
    defined,
    fresh,
    holds,
    is_infinite,
    make,
    negation,
    num,
    relation,
    substitute,
    subterms,
    var,
)  # fmt: skip

MAX_CASES = 20_000


@rule
def evident(goal: Goal) -> list[Goal]:
    """No premise, if an enclosure, the normal form or the sign test settles the goal."""
    if not is_evident(goal):
        raise Rejected(f"this is not evident: {goal}")
    return []


@rule
def cite(goal: Goal) -> list[Goal]:
    """No premise, for a claim `holds(S)` with no free variable. Replay reports that the proof rests on S."""
    require(goal.claim.op == "holds" and not goal.claim.free, "only a closed statement can be cited")
    return []


@rule
def intro(goal: Goal) -> list[Goal]:
    """Takes the claim apart.

    holds(F):     G |- defined(F);  G |- F
    defined(t):   each of its conditions, given those before it
    A and B:      G |- A;  G, A |- B
    for, if:      the body, with the new variables, their ranges and the hypotheses as facts
    """
    claim = goal.claim
    if claim.op in ("forall", "implies"):
        inner = opened(goal)
        return [inner.asking(inner.claim)]
    if claim.op == "holds":
        inner = goal._replace(claim=claim.args[0])
        return [goal._replace(claim=defined(inner.claim)), inner.asking(inner.claim)]
    require(claim.op in ("defined", "and"), "there is nothing to take apart")
    premises = []
    for part in unfolded_conditions(claim.args[0]) if claim.op == "defined" else claim.args:
        premises.append(goal.asking(part))
        goal = goal.knowing(part)
    return premises


@rule
def choose(goal: Goal, *, index: int) -> list[Goal]:
    """G |- A_i  gives  G |- A_0 or A_1 or ..."""
    require(goal.claim.op == "or" and 0 <= index < len(goal.claim.args), "the claim has no such alternative")
    return [goal.asking(goal.claim.args[index])]


@rule
def split(goal: Goal, *, condition: Formula) -> list[Goal]:
    """G |- defined(P);  G, P |- C;  G, not P |- C."""
    opposite = negation(condition)
    if opposite is None:
        raise Rejected("the condition has no negation")
    return [goal.asking(defined(condition)), goal.knowing(condition), goal.knowing(opposite)]


@rule
def cases(goal: Goal, *, alternatives: Formula) -> list[Goal]:
    """G |- holds(A_0 or A_1 or ...);  G, A_i |- C for each i."""
    require(alternatives.op == "or", "the cases are not joined by `or`")
    return [goal.asking(holds(alternatives)), *map(goal.knowing, alternatives.args)]


@rule
def have(goal: Goal, *, formula: Formula) -> list[Goal]:
    """G |- holds(F);  G, F |- C."""
    require(formula.sort == BOOL, "a formula is needed")
    return [goal.asking(holds(formula)), goal.knowing(formula)]


@rule
def use(goal: Goal, *, statement: Formula, values: list[Value]) -> list[Goal]:
    """holds(S);  the values are in S's domains and meet its hypotheses;  G, S's claim at the values |- C.

    A closed S that is not a fact is to be proved from no facts, or cited.
    """
    require(statement.sort == BOOL, "a formula is needed")
    stands_alone = not statement.free and statement not in goal.facts
    source = Goal.of(statement) if stands_alone else goal.asking(holds(statement))
    return [source, *_instantiated(goal, Statement.of(statement), values)]


@rule
def axiom(goal: Goal, *, name: str, values: list[Value]) -> list[Goal]:
    """As `use`, without the first premise."""
    return _instantiated(goal, axiom_statement(name), values)


def _instantiated(goal: Goal, statement: Statement, values: list[Term]) -> list[Goal]:
    require(len(values) == len(statement.domains), f"{len(statement.domains)} values are needed")
    at: dict[Term, Term] = {}
    needs = []
    for domain, value in zip(statement.domains, values, strict=True):
        lo, hi = (substitute(end, at) for end in (domain.lo, domain.hi))
        needs.append(conjunction([*_belongs(value, domain.variable), *between(value, lo, hi, domain.brackets)]))
        at[domain.variable] = value
    needs += [substitute(hypothesis, at) for hypothesis in statement.hypotheses]
    return [*(goal.asking(holds(need)) for need in needs), goal.knowing(substitute(statement.claim, at))]


def _belongs(value: Term, variable: Term) -> list[Term]:
    """The value is defined, and of the variable's sort."""
    require(value.sort == variable.sort or {value.sort, variable.sort} == {REAL, INT}, f"{value} has the wrong sort")
    return [make("integer", value) if variable.sort == INT else defined(value)]


@rule
def rewrite(goal: Goal, *, old: Term, new: Term) -> list[Goal]:
    """G |- holds(old == new);  G |- C with new for old."""
    return [goal.asking(holds(relation(old, "==", new))), goal.asking(substitute(goal.claim, {old: new}))]


@rule
def let(goal: Goal, *, name: str, value: Term) -> list[Goal]:
    """G |- defined(t);  G, y == t |- C, for a new variable y of t's sort."""
    is_new = name.isidentifier() and all(other.value != name for other in goal.variables)
    require(is_new, f"{name!r} is not a new name")
    variable = var(name, value.sort)
    return [goal.asking(defined(value)), goal.introducing(variable, [relation(variable, "==", value)], goal.claim)]


@rule
def eliminate(goal: Goal, *, variable: Term, value: Term) -> list[Goal]:
    """G |- holds(x == t);  the goal with t for x throughout."""
    require(variable not in value.free, "the value depends on the variable")
    return [goal.asking(holds(relation(variable, "==", value))), _with_value(goal, variable, value)]


def _with_value(goal: Goal, variable: Term, value: Term) -> Goal:
    require(variable in goal.variables, f"{variable} is not a variable of the goal")
    at = {variable: value}
    variables = tuple(other for other in goal.variables if other is not variable)
    return Goal(variables, (), substitute(goal.claim, at)).assuming(*(substitute(fact, at) for fact in goal.facts))


@rule
def relax(goal: Goal, *, variable: Term) -> list[Goal]:
    """The goal for a real variable gives the goal for the integer one of that name."""
    require(variable.sort == INT and variable.op == "var", "an integer variable is needed")
    real = var(variable.value)
    variables = tuple(real if other is variable else other for other in goal.variables)
    return [_with_value(goal, variable, real)._replace(variables=variables)]


@rule
def enumerate_values(goal: Goal, *, variable: Term, first: int, last: int) -> list[Goal]:
    """G |- first <= n <= last;  the goal at each value of the integer n. Derivable: it is here for size."""
    require(variable in goal.variables and variable.sort == INT, "an integer variable is needed")
    require(last - first < MAX_CASES, "there are too many values")
    inside = goal.asking(conjunction(between(variable, num(first), num(last))))
    return [inside, *(_with_value(goal, variable, num(n)) for n in range(first, last + 1))]


@rule
def forget(goal: Goal, *, variables: list[Value]) -> list[Goal]:
    """The claim without these variables, which it does not mention, the facts about them, or redundant facts."""
    for variable in variables:
        require(variable not in goal.claim.free, f"the claim mentions {variable}")
        goal = goal.without(variable)
    return [without_redundant_facts(goal)]


@rule
def generalise(goal: Goal, *, facts: list[int], terms: list[Term]) -> list[Goal]:
    """The claim from the facts at these positions, with a new variable of the same sort for each of the terms.

    Give each variable its term's value, or 0 where that has none: a formula that is defined keeps its truth, unless
    it speaks of definedness. Derivable: it is here because replay then never expands those terms or the other facts.
    """
    require(all(0 <= index < len(goal.facts) for index in facts), "there is no such fact")
    require(not any(map(is_infinite, terms)), "oo is not a number")
    formulas = [goal.claim, *(goal.facts[index] for index in facts)]
    is_plain = not terms or all(t.op not in ("defined", "holds") for t in subterms(*formulas))
    require(is_plain, "a term cannot be replaced where definedness is spoken of")
    variables, at = goal.variables, {}
    for term in terms:
        at[term] = fresh(var("u", term.sort), variables)
        variables += (at[term],)
    claim, *kept = (substitute(formula, at) for formula in formulas) if at else formulas
    return [Goal(variables, (), claim).assuming(*kept)]
