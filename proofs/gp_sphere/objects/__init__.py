"""The paper's constructions as plain code: `balls` in Arb, `arrays` in numpy, `packings` in both, and `figure2`."""
