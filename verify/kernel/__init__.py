"""The trusted code. It rests on exact arithmetic and Arb, and imports nothing else of this package."""
