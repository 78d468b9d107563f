from judge.problem.tolerance import FLOAT16, FLOAT32, Approx, all_whole

HALF_UNDERFLOW = 2.0**-25  # the error of rounding to a subnormal half


def reference(A, B, C, K, alpha, beta):
    product, kept = alpha * (A @ B), beta * C
    # The scalars, each of the two terms and their sum may all be rounded to half.
    bound = 5 * FLOAT16 * (abs(product) + abs(kept)) + 8 * HALF_UNDERFLOW
    if not all_whole(A, B):
        # Each product may be too. Tensor cores truncate their sums: two roundings per term.
        share = FLOAT16 + 2 * (K + 4) * FLOAT32
        bound += abs(alpha) * (share * (abs(A) @ abs(B)) + K * HALF_UNDERFLOW)
    return {"C": Approx(product + kept, absolute=bound)}
