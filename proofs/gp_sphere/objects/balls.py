"""The paper's objects on S^d in ball arithmetic: each result contains the true value.

Parameters are exact: integers, `flint.fmpq` or balls. Results have `BITS` bits of working precision.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from math import comb

from flint import arb, arb_mat, arb_poly, ctx, fmpq, fmpq_poly

BITS = 256
Exact = int | fmpq | arb
Point = Sequence[arb]
precise = ctx.workprec(BITS)


def dimension(n: int, d: int) -> int:
    """N_{n,d+1}, the dimension of the harmonics of degree n. Those of degree up to N have `dimension(N, d + 1)`."""
    if n < 0 or d < 1:
        raise ValueError(f"the degree is at least 0 and d at least 1, not {n} and {d}")
    return comb(n + d - 1, n) + (comb(n + d - 2, n - 1) if n else 0)


@precise
def area(d: int) -> arb:
    half = arb(d + 1) / 2
    return 2 * arb.pi() ** half / half.gamma()


@precise
def eigenvalue(n: int, d: int, theta: Exact) -> arb:
    """lambda_n of the SE kernel, for the surface measure: 2 pi^((d+1)/2) e^(-2/theta) theta^eta I_{n+eta}(2/theta)."""
    if not arb(theta) > 0:
        raise ValueError(f"theta is positive, not {theta}")
    eta, x = arb(d - 1) / 2, 2 / arb(theta)
    return 2 * arb.pi() ** (eta + 1) * arb(theta) ** eta * x.bessel_i(n + eta, scaled=True)


def profile(degree: int, d: int) -> fmpq_poly:
    """f/(2 eps) as an exact polynomial in the inner product with the centre, by (42)."""
    total = dimension(degree, d + 1)
    lower, upper = fmpq_poly(0), fmpq_poly(1)
    for n in range(degree):
        lower, upper = upper, (fmpq_poly([0, 2 * n + d + 1]) * upper - (n + d) * lower) / (n + 1)
    return (upper + lower) / total


def hard_function(angle: Exact, degree: int, d: int, eps: Exact = 1) -> arb:
    """f_{eps,N,z} of (12), at this geodesic distance from z."""
    with ctx.workprec(BITS + 2 * degree):  # the coefficients cancel by about 1.3 bits a degree
        return 2 * arb(eps) * arb_poly(profile(degree, d))(arb(angle).cos())


@precise
def rkhs_norm(degree: int, d: int, theta: Exact, eps: Exact = 1) -> arb:
    """(46), with the exact eigenvalues."""
    total = sum((dimension(n, d) / eigenvalue(n, d, theta) for n in range(degree + 1)), arb(0))
    return 2 * arb(eps) * (area(d) * total).sqrt() / dimension(degree, d + 1)


@precise
def largest_degree(ratio: Exact, d: int, theta: Exact) -> int | None:
    """The largest N whose hard function has a norm of at most `ratio`*eps, or None. The norm falls before it rises."""
    allowed, total, best = arb(ratio) ** 2 / (4 * area(d)), arb(0), None
    for n in count():
        total += (term := dimension(n, d) / eigenvalue(n, d, theta))
        room = allowed * dimension(n, d + 1) ** 2
        if total <= room:
            best = n
        elif not total > room:
            raise ArithmeticError(f"{BITS} bits do not tell the norm at N = {n} from the bound")
        # From here on a step multiplies `term` by more than theta*n, and `room` by less than e^2.
        if n >= d and n * arb(theta) >= 8 and term > room:
            break
    return best


@precise
def information_gain(design: Sequence[Point], theta: Exact, noise: Exact = 1) -> arb:
    """Half of ln det(I + K/noise^2), as in (14), for these points."""
    kernel = [[(-_distance_squared(x, z) / theta).exp() for z in design] for x in design]
    matrix = arb_mat([[k / arb(noise) ** 2 + (i == j) for j, k in enumerate(row)] for i, row in enumerate(kernel)])
    return matrix.det().log() / 2


def _distance_squared(x: Point, z: Point) -> arb:
    return sum(((a - b) * (a - b) for a, b in zip(x, z, strict=True)), arb(0))


def _spectrum(steps: int, d: int, theta: Exact, noise: Exact) -> list[tuple[int, arb, arb]]:
    """For each degree: its dimension, T*lambda_n/(|S^d| noise^2), and the sum of their products over higher degrees.

    The kernel's trace gives that sum. The list ends where it is below 2^-100.
    """
    rest = scale = steps / arb(noise) ** 2
    rows: list[tuple[int, arb, arb]] = []
    while rest > 2**-100:
        size, signal = dimension(len(rows), d), scale * eigenvalue(len(rows), d, theta) / area(d)
        rest = rest - size * signal
        rows.append((size, signal, rest))
    return rows


@precise
def gain_bound_90(steps: int, d: int, theta: Exact, noise: Exact = 1) -> tuple[int, arb]:
    """The best M in (90), and the bound on gamma_T there."""
    each = (steps / arb(noise) ** 2).log1p()
    bounds = [dimension(n, d + 1) * each + rest for n, (_, _, rest) in enumerate(_spectrum(steps, d, theta, noise))]
    return min(enumerate(bounds), key=lambda pair: float(pair[1]))


@precise
def gain_bound_by_symmetry(steps: int, d: int, theta: Exact, noise: Exact = 1) -> arb:
    """Half the sum of N_{n,d+1} ln(1 + T lambda_n/(|S^d| noise^2)): ln det is concave, so rotations raise it."""
    rows = _spectrum(steps, d, theta, noise)
    return (sum((size * signal.log1p() for size, signal, _ in rows), arb(0)) + rows[-1][2].union(0)) / 2
