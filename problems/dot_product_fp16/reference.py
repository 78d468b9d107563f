import numpy as np

from judge.problem.tolerance import FLOAT16, Approx, all_whole, summed

WIDEN = False
GRID = 256  # multiples of 1 / GRID add up exactly in float32, as whole numbers do


def pattern_signs(draw):
    """1 and -1, thinned with zeros in a long input so that half can hold the total exactly."""
    one_in = max(1, round((draw.count / 2**18) ** 0.5))
    table = np.array([1, -1] + [0] * (2 * one_in - 2), np.int8)
    values = table[draw.rng.integers(table.size, size=draw.count, dtype=np.uint8)]
    values[:16], values[-16:] = table[draw.rng.integers(2, size=(2, min(16, draw.count)))]
    return values


def pattern_cancelling(draw):
    return np.rint(draw.between(1, draw.high) * GRID) / GRID


def prepare(A, N, rng, pattern):
    """The second half of the products takes back the first half, in another order."""
    if pattern != "cancelling":
        return {}
    first = A[: (N + 1) // 2]
    return {
        "A": np.append(first, rng.permutation(first[: N // 2])),
        "B": np.where(np.arange(N) < first.size, 1, -1),
    }


def reference(A, B):
    used = np.flatnonzero((A.view(np.uint16) != 0) & (B.view(np.uint16) != 0))
    products = A[used].astype(np.float64) * B[used]
    total, magnitude = products.sum(), np.abs(products).sum()
    # Tensor cores truncate their sums, which counts as two roundings for each term.
    unit = 1 if all_whole(products) else GRID
    adding = summed(total, magnitude * unit, 2 * used.size, whole=all_whole(products * unit))
    # Each product may be rounded to half, as __hmul does.
    bound = adding.absolute / unit + np.abs(products.astype(np.float16) - products).sum()
    return {"result": Approx(total, absolute=bound * (1 + FLOAT16), relative=FLOAT16)}
