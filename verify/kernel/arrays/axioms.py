"""Definitions and textbook facts of linear algebra."""

_V = "for n in 1..oo, v in R^n"
_A = "for n in 1..oo, A in R^(n, n)"
_AB = "for n in 1..oo, A, B in R^(n, n)"
_W = "for m, n in 1..oo, W in R^(m, n)"
_SYMMETRIC = "B - A == transpose(B - A)"
_BLOCKS = "for m, n in 1..oo, A in R^(m*n, m*n)"

# name -> the statement and its source
ARRAY_AXIOMS: dict[str, tuple[str, str]] = {
    "square": (f"dot(v, v) >= 0 {_V}", "a sum of squares"),
    "square_vanishes": (f"v == 0 {_V} if dot(v, v) <= 0", "a sum of squares"),
    "matrix_square": (f"trace(transpose(W)*W) >= 0 {_W}", "a sum of squares"),
    "matrix_square_vanishes": (f"W == 0 {_W} if trace(transpose(W)*W) <= 0", "a sum of squares"),
    "order_from_forms": (
        f"A <= B {_AB} if {_SYMMETRIC} and (dot(z, A*z) <= dot(z, B*z) for z in R^n)",
        "the definition of the Loewner order",
    ),
    "strict_order_from_forms": (
        f"A < B {_AB} if {_SYMMETRIC} and (dot(z, A*z) < dot(z, B*z) for z in R^n if dot(z, z) > 0)",
        "the definition of the Loewner order",
    ),
    "order_on_forms": (
        f"dot(v, A*v) <= dot(v, B*v) {_AB}, v in R^n if A <= B",
        "the definition of the Loewner order",
    ),
    "strict_order_on_forms": (
        f"dot(v, A*v) < dot(v, B*v) {_AB}, v in R^n if A < B and dot(v, v) > 0",
        "the definition of the Loewner order",
    ),
    "strict_order_is_weak": (f"A <= B {_AB} if A < B", "the definition of the Loewner order"),
    "opnorm_bounds": (f"norm(W*v) <= opnorm(W)*norm(v) {_W}, v in R^n", "the definition of the operator norm"),
    "opnorm_is_least": (
        f"opnorm(W) <= c {_W}, c in [0, oo) if (norm(W*z) <= c*norm(z) for z in R^n)",
        "the definition of the operator norm",
    ),
    "inverse": (f"det(A) != 0 and inv(A) == B {_AB} if A*B == I", "a right inverse of a square matrix is its inverse"),
    "det_positive": (f"det(A) > 0 {_A} if A > 0", "a product of positive eigenvalues"),
    "det_product": (f"det(A*B) == det(A)*det(B) {_AB}", "the determinant is multiplicative"),
    "det_rank_one": (f"det(I + outer(u, v)) == 1 + dot(u, v) {_V}, u in R^n", "its eigenvalues are 1 and 1 + <u, v>"),
    "trace_product": (f"trace(A*B) >= 0 {_AB} if A >= 0 and B >= 0", "the semidefinite cone is self-dual"),
    "partial_trace_trace": (f"trace(partial_trace(A, n)) == trace(A) {_BLOCKS}", "both add the same diagonal"),
    "partial_trace_positive": (f"partial_trace(A, n) >= 0 {_BLOCKS} if A >= 0", "a sum of principal submatrices"),
    "partial_trace_kron": (
        "partial_trace(kron(A, B), n) == trace(A)*B for m, n in 1..oo, A in R^(m, m), B in R^(n, n)",
        "the diagonal blocks are A_ii*B",
    ),
    "partial_trace_outer": (
        "partial_trace(outer(vec(V), vec(W)), n) == transpose(V)*W for m, n in 1..oo, V, W in R^(m, n)",
        "the diagonal blocks are the outer products of the rows",
    ),
}
