import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

SCORES_AT_ONCE = 1 << 18
UNDERFLOW = 1e-27  # what the weights that underflow float32 can add to a gradient


def pattern_opposed(draw):
    return draw.between(6, 10)


def prepare(K, pattern):
    """Make every score very negative."""
    return {"K": -K} if pattern == "opposed" else {}


def softmax(scores):
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def reference(Q, K, V, dO, M, N, d):
    """The bounds are first-order worst cases. They also allow mean[i] = dot(dO[i], output[i])."""
    Q, scaled_K = Q / np.sqrt(d), K / np.sqrt(d)
    # The relative error of a row of P, as in judge.problem.layers.attended.
    largest_score = np.linalg.norm(Q, axis=1, keepdims=True) * np.linalg.norm(K, axis=1).max()
    weight_error = (128 + d + 4 * N + 2 * (d + 16) * largest_score) * FLOAT32
    dQ, dQ_bound = np.empty((2, M, d))
    dK, dK_bound, dV, dV_bound = np.zeros((4, N, d))
    step = max(64, SCORES_AT_ONCE // N)
    for rows in (slice(first, first + step) for first in range(0, M, step)):
        q, do, slack = Q[rows], dO[rows], weight_error[rows]
        P = softmax(q @ K.T)
        dP, magnitude = P * (do @ V.T), P * (abs(do) @ abs(V).T)  # both times P
        mean = dP.sum(axis=1, keepdims=True)
        dS = dP - P * mean
        dQ[rows] = dS @ scaled_K
        dK += dS.T @ q
        dV += P.T @ do

        # dS cancels, so its error is relative to its two terms.
        terms = abs(dP) + P * abs(mean)
        error = slack * terms + (d + 4) * FLOAT32 * magnitude
        mean_error = slack * magnitude.sum(axis=1, keepdims=True)
        dQ_bound[rows] = error @ abs(scaled_K) + mean_error * abs(P @ scaled_K)
        dK_bound += (error + P * mean_error + M * FLOAT32 * terms).T @ abs(q)
        dV_bound += P.T @ ((slack + M * FLOAT32) * abs(do))
    return {
        "dQ": Approx(dQ, absolute=dQ_bound + UNDERFLOW),
        "dK": Approx(dK, absolute=dK_bound + UNDERFLOW),
        "dV": Approx(dV, absolute=dV_bound + UNDERFLOW),
    }


def mistakes(Q, K, V, dO, d):
    P, dP = softmax(Q @ K.T / np.sqrt(d)), dO @ V.T

    def gradients(dS):
        return {"dQ": dS @ K, "dK": dS.T @ Q, "dV": P.T @ dO}

    yield (
        "This is the answer that results if dS is not divided by sqrt(d).",
        "The scores were scaled, so the gradients of Q and K are scaled too.",
        gradients(P * (dP - (P * dP).sum(axis=1, keepdims=True))),
    )
    yield (
        "This is the answer that results if the row's mean is not subtracted from dP.",
        "dS[i][j] is P[i][j] * (dP[i][j] - mean[i]) / sqrt(d).",
        gradients(P * dP / np.sqrt(d)),
    )
    yield (
        "This is the answer that results if the softmax's derivative is taken as P * (1 - P).",
        "A score changes every weight of its row. Subtract the row's sum of P * dP from dP.",
        gradients(P * (1 - P) * dP / np.sqrt(d)),
    )
