import numpy as np

from judge.problem.tolerance import FLOAT16, FLOAT32, Approx, all_whole

WIDEN = False
HALF_UNDERFLOW = 2.0**-25  # the error of rounding to a subnormal half


def dequantized(even, odd, scales, dtype):
    """The N x K weights, from their signed values at the even and at the odd positions."""
    groups = np.stack([even, odd], axis=-1).reshape(*scales.shape, -1).astype(dtype)
    groups *= scales.astype(dtype)[..., None]
    return groups.reshape(len(scales), -1)


def nibbles(w_q):
    return (w_q >> 4).astype(np.int8), (w_q & 15).astype(np.int8)


def reference(x, w_q, scales, M, K, group_size):
    high, low = nibbles(w_q)
    if all_whole(x, scales):  # float32 sums are then exact, and only the result is rounded
        y = x.astype(np.float32) @ dequantized(high - 8, low - 8, scales, np.float32).T
        return {"y": Approx(y, relative=2 * FLOAT16)}
    x = x.astype(np.float64)
    y = x @ dequantized(high - 8, low - 8, scales, np.float64).T
    # A solution may scale the nibble and the offset apart, so each weight counts as 15 + 8 steps.
    magnitude = 23 * abs(x).reshape(M, -1, group_size).sum(axis=2) @ scales.astype(np.float64).T
    # Each weight and product may be rounded to half. Tensor cores truncate: two roundings per term.
    share = 2 * FLOAT16 + 2 * (K + 4) * FLOAT32
    bound = share * magnitude + 8 * K * HALF_UNDERFLOW
    return {"y": Approx(y, absolute=bound, relative=2 * FLOAT16)}


def mistakes(x, w_q, scales):
    x, (high, low) = x.astype(np.float64), nibbles(w_q)
    yield (
        "The two weights of each byte were swapped.",
        "The high four bits hold the weight with the even index.",
        {"y": x @ dequantized(low - 8, high - 8, scales, np.float64).T},
    )
    yield (
        "The nibbles were used without their offset.",
        "Subtract 8 from each nibble before you scale it.",
        {"y": x @ dequantized(high, low, scales, np.float64).T},
    )
