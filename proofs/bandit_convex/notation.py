"""The inventory."""

from verify import Paper

RESULTS = {
    "Theorem": "1.1 2.3 5.1 5.2",
    "Corollary": "1.2",
    "Lemma": "2.1 2.2 3.1 3.2 3.3 3.4 4.1 4.2 4.3 5.3 A.1 A.2 B.1 C.1",
    "Algorithm": "1 2",
    "Conjecture": "5.4",
}
paper = Paper(
    "bandit-convex",
    title="The Price of Hidden Curvature",
    items=["(1)-(65)", *(f"{kind} {number}" for kind, numbers in RESULTS.items() for number in numbers.split())],
)
