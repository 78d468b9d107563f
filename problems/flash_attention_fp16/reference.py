import numpy as np

from judge.problem.mistakes import missed_rescaling
from judge.problem.tolerance import FLOAT16, FLOAT32, Approx

HALF_UNDERFLOW = 2.0**-25  # the error of rounding to a subnormal half
QUERIES_AT_ONCE = 128


def pattern_opposed(draw):
    return draw.between(3, 5)


def prepare(K, pattern):
    """Keys that point away from every query make every score very negative."""
    return {"K": -K} if pattern == "opposed" else {}


def averages(Q, K, V):
    """Of the values and of their magnitudes, for one head. Q is already scaled."""
    both, parts = np.hstack([V, abs(V)]), []
    for first in range(0, len(Q), QUERIES_AT_ONCE):
        scores = Q[first : first + QUERIES_AT_ONCE] @ K.T
        scores -= scores.max(axis=1, keepdims=True)
        weights = np.exp(scores, out=scores)
        parts.append(weights @ both / weights.sum(axis=1, keepdims=True))
    return np.vstack(parts)


def reference(Q, K, V, N, d):
    Q = Q / np.sqrt(d)
    heads = [averages(*head) for head in zip(Q, K, V, strict=True)]
    value, magnitude = np.split(np.stack(heads), 2, axis=2)
    longest_key = np.linalg.norm(K, axis=2, keepdims=True).max(axis=1, keepdims=True)
    largest_score = np.linalg.norm(Q, axis=2, keepdims=True) * longest_key
    # The scaled queries may be rounded to half. An exponential turns a score's absolute error into
    # a relative one, in the weight and in the total.
    score_error = (FLOAT16 + 2 * (d + 16) * FLOAT32) * largest_score
    # The weights and the result are rounded to half. Each key costs an addition and a rescaling in
    # both of the sums, and tensor cores truncate.
    share = np.expm1(2 * score_error) + 4 * FLOAT16 + (128 + 6 * N) * FLOAT32
    lost_weights = 2 * N * HALF_UNDERFLOW * abs(V).max(axis=1, keepdims=True)
    return {"output": Approx(value, absolute=share * magnitude + lost_weights)}


def mistakes(Q, K, V):
    return missed_rescaling(list(zip(Q, K, V, strict=True)), np.stack)
