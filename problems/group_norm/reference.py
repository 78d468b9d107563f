import numpy as np

from judge.problem.layers import normalized
from judge.problem.tolerance import FLOAT32, Approx


def pattern_shifted(draw):
    return draw.between(1, 3)


def pattern_flat(draw):
    return draw.between(50, 100)


def prepare(X, N, G, pattern):
    """Make each group constant, so that a one-pass variance is only rounding error."""
    groups = X.reshape(N * G, -1)
    return {"X": np.broadcast_to(groups[:, :1], groups.shape)} if pattern == "flat" else {}


def reference(X, gamma, beta, N, G, eps):
    plain = normalized(X.reshape(N * G, -1), 1, 1.0, 0.0, eps)
    value, bound = plain.value.reshape(X.shape), plain.absolute.reshape(X.shape)
    gamma, beta = gamma[:, None, None], beta[:, None, None]
    value *= gamma
    value += beta
    bound *= gamma.astype(np.float32)
    bound += 4 * FLOAT32 * np.abs(beta, dtype=np.float32)
    return {"Y": Approx(value, absolute=bound)}


def mistakes(X, gamma, beta, N, C, G, eps):
    group = np.arange(C) // (C // G)
    yield (
        "This is the answer that results if gamma and beta are indexed by the group.",
        "Each channel has its own gamma and beta.",
        reference(X.copy(), gamma[group], beta[group], N, G, eps),
    )
    yield (
        "This is the answer that results if each channel has its own mean and variance.",
        "Take one mean and one variance over all the channels of a group.",
        reference(X.copy(), gamma, beta, N, C, eps),
    )
