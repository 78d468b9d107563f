import numpy as np

from judge.problem.tolerance import FLOAT16, FLOAT32, Approx, all_whole

WIDEN = False
HALF_UNDERFLOW = 2.0**-25  # the error of rounding to a subnormal half


def reference(A, B, K):
    A, B = A.astype(np.float32), B.astype(np.float32)
    if all_whole(A, B):  # float32 sums are then exact, and only the result is rounded
        return {"C": Approx(A @ B, relative=2 * FLOAT16)}
    A, B = A.astype(np.float64), B.astype(np.float64)
    # Each product may be rounded to half. Tensor cores truncate their sums: two roundings per term.
    share = FLOAT16 + 2 * (K + 4) * FLOAT32
    bound = share * (abs(A) @ abs(B)) + K * HALF_UNDERFLOW
    return {"C": Approx(A @ B, absolute=bound, relative=2 * FLOAT16)}
