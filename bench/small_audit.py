"""An audit with three steps."""

from verify import Paper

paper = Paper("small", items=["(1)-(3)"])
paper.check("(1)", "log(1 + x) <= x for x in (-1, oo)")
paper.check("(2)", "2*sqrt(T) <= 1/eta + eta*T for T in 1..oo, eta in (0, 1]")
paper.erratum("(3)", printed="n^2 <= 2^n for n in 1..oo", repaired="n^2 <= 2^n for n in 4..oo")
