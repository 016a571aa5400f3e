"""Reads terms and facts about arrays from text. m and n are the sizes of DOMAINS."""

from verify.kernel.algebra import algebra_of
from verify.kernel.arrays.numbers import words_of
from verify.kernel.evident import opened
from verify.kernel.goals import Goal
from verify.kernel.parser import parse, parse_term, scope_of

DOMAINS = "for m, n in 1..oo, t in R, u, v in R^n, A, B in R^(n, n), V in R^(n, m), W in R^(m, n)"
SCOPE = scope_of(parse(f"0 == 0 {DOMAINS}").variables)


def term(text):
    return parse_term(text, SCOPE)


def words_given(facts=""):
    statement = parse(f"0 == 0 {DOMAINS} {'if' * bool(facts)} {facts}")
    return words_of(algebra_of(opened(Goal((), (), statement.formula)).facts))
