import numpy as np

from judge.problem.tolerance import all_whole, summed

WIDEN = False
KEPT = 90  # of 256 entries, on average


def pattern_empty(draw):
    return draw.between(*draw.ordinary())


def prepare(A, rng, pattern):
    """Make about 65% of the entries zero, but never the last."""
    if pattern == "empty":
        A = np.zeros_like(A)
    elif pattern != "few_nonzero":
        kept = rng.integers(256, size=A.shape, dtype=np.uint8) < KEPT
        kept[-1, -1] = True
        A = A * kept
        A += 0  # turns -0 into 0
    return {"A": A, "nnz": np.count_nonzero(A)}


def reference(A, x, N):
    x = x.astype(np.float64)
    totals = np.einsum("mn,n->m", A, x)  # widens A a piece at a time
    magnitudes = np.einsum("mn,n->m", np.abs(A), np.abs(x))
    return {"y": summed(totals, magnitudes, N, whole=all_whole(A, x))}
