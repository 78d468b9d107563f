import numpy as np

from judge.problem.tolerance import all_whole, summed

WIDEN = False
DENSITY = 0.35


def pattern_empty_rows(draw):
    return draw.between(-2, 2)


def prepare(A, M, rng, pattern):
    if pattern != "few_nonzero":
        A = np.where(rng.random(A.shape, np.float32) < DENSITY, A, 0)
    if pattern == "empty_rows":
        A[rng.random(M) < 0.3] = 0
    return {"A": A, "nnz": np.count_nonzero(A)}


def reference(A, B, N):
    whole = all_whole(A, B)
    if not whole:  # otherwise float32 is exact, and needs half the time and memory
        A, B = A.astype(np.float64), B.astype(np.float64)
    return {"C": summed(A @ B, abs(A) @ abs(B), N, whole=whole)}
