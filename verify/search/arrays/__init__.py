"""What the moves on vectors and matrices know: lemmas, the facts that they give about a goal, and inverses."""
