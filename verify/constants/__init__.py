"""Best constants, thresholds, repairs and asymptotic claims.

Nothing here is trusted. Each result is reduced to statements that the kernel proves or refutes.
"""
