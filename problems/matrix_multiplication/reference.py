import numpy as np

from judge.problem.patterns import EXACT_FLOAT32
from judge.problem.tolerance import all_whole, summed

WIDEN = False


def reference(A, B, N):
    whole = all_whole(A, B)
    if whole:  # float32 is then exact, and needs half the time and memory
        magnitude = abs(A) @ abs(B)
        if magnitude.max() < EXACT_FLOAT32:
            return {"C": summed(A @ B, magnitude, N, whole=True)}
    A, B = A.astype(np.float64), B.astype(np.float64)
    return {"C": summed(A @ B, abs(A) @ abs(B), N, whole=whole)}
