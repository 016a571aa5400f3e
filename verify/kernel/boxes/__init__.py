"""What the rule `enclose` computes with.

`tape` turns a goal into straight-line code. `evaluation`, `models`, `quadratics` and `trees` run a tape on boxes.
They are written once, on the primitives of `balls`, and run as they stand in Arb. For speed, `compiler` translates
the same source to machine code with the primitives of `floats` put in their place.
"""
