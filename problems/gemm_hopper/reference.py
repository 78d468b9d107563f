from judge.problem.tolerance import BFLOAT16, FLOAT32, Approx, all_whole

WIDEN = False  # a float32 product is quicker, and is exact on whole numbers


def reference(A, B, K):
    bound = 0.0
    if not all_whole(A, B):
        # Each product may be rounded to bfloat16. Tensor cores truncate their sums, which counts as
        # two roundings per term. The third is that of the product below.
        bound = (BFLOAT16 + 3 * (K + 4) * FLOAT32) * (abs(A) @ abs(B).T)
    # The result may be truncated too.
    return {"C": Approx(A @ B.T, absolute=bound, relative=2 * BFLOAT16)}


def mistakes(A, B, N, K):
    yield (
        "This is the answer that results if B is read as a K x N matrix.",
        "B is N x K. Multiply A[i * K + k] by B[j * K + k].",
        {"C": A @ B.reshape(K, N)},
    )
