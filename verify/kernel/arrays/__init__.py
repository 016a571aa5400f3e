"""Vectors and matrices of any size: their notation, sizes, normal form and values. `sorts` lists the operations."""
