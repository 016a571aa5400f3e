"""Mutates valid certificates, seals them again, replays them, and judges by mpmath those that are accepted."""
