"""A certificate's proof in a few sentences. The certificate, not this outline, is what the kernel checks."""

from __future__ import annotations

import json
from collections import Counter
from typing import Any

from ..audit.results import Result
from .view import Maths, Prose, Sentence

MAX_SENTENCES = 10
_MAX_FORMULA = 160
# A rule -> how it reads. A word in braces is one of its choices, typeset.
_PHRASES = {
    "split": "Distinguish the case {condition} from its opposite.",
    "cases": "Distinguish the cases {alternatives}.",
    "have": "Show first that {formula}.",
    "use": "Apply the fact that {statement}.",
    "rewrite": "Replace {old} by its equal {new}.",
    "let": "Substitute a new variable for {value}.",
    "eliminate": "Put {value} for {variable}.",
    "relax": "Let {variable} be real.",
    "enumerate_values": "Check each value of {variable} from {first} to {last}.",
    "combine": "Write the margin as a sum of products of known sign.",
    "roots": "The margin is a polynomial in {term}, whose sign Sturm's theorem gives.",
    "monotone": "The margin is monotone in {variable}, by the sign of its derivative; check it at the end.",
    "unimodal": "The margin rises and then falls in {variable}; check it at both ends.",
    "descend": "The margin decreases in {variable} to a limit that is not negative.",
    "induct": "Use induction on {variable}.",
    "enclose": "Bound the margin by interval arithmetic on a subdivision of the domain.",
}
_BOOKKEEPING = ("intro", "evident", "cite", "choose", "forget")


def outline(result: Result) -> list[Sentence]:
    steps = json.loads(result.certificate).get("proof", []) if result.certificate else []
    shown = [step for step in steps if step["rule"] not in _BOOKKEEPING]
    if not shown:
        return [[Prose("Direct: by what it cites, by its normal form, or by an interval evaluation.")]]
    sentences = [_sentence(step["rule"], step.get("with", {})) for step in shown[:MAX_SENTENCES]]
    sentences = [s for i, s in enumerate(sentences) if i == 0 or s != sentences[i - 1]]
    if rest := Counter(step["rule"] for step in shown[MAX_SENTENCES:]):
        counts = ", ".join(f"{rule} ({count})" for rule, count in rest.most_common())
        sentences.append([Prose(f"The certificate has {rest.total()} more steps: {counts}.")])
    return sentences


def _sentence(rule: str, choices: dict[str, Any]) -> Sentence:
    if rule == "axiom":
        return [Prose(f"Apply the axiom {choices.get('name')}.")]
    sentence: Sentence = []
    phrase = _PHRASES.get(rule, f"Apply the rule {rule}.")
    for index, piece in enumerate(phrase.replace("}", "{").split("{")):
        if index % 2 == 0:
            sentence.append(Prose(piece))
        elif 0 < len(text := str(choices.get(piece, ""))) <= _MAX_FORMULA:
            sentence.append(Maths(text))
        else:
            sentence.append(Prose("(a formula in the certificate)"))
    return sentence
