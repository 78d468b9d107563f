import numpy as np

from judge.problem.tolerance import FLOAT32, Approx


def pattern_few_features(draw):
    """Mostly very negative, so that each query picks its own few keys even in a long sequence."""
    values = draw.between(draw.low, draw.low + 0.5)
    return np.where(draw.rng.random(draw.count, np.float32) < 1 / 48, -values, values)


def prepare(V, rng, pattern):
    return {"V": rng.uniform(-2, 2, V.shape)} if pattern == "few_features" else {}


def phi(x):
    return np.exp(np.minimum(x, 0)) + np.maximum(x, 0)


def reference(Q, K, V, M, d):
    Q, K = phi(Q), phi(K)
    denominator = Q @ K.sum(axis=0)[:, None]
    value, magnitude = Q @ (K.T @ V) / denominator, Q @ (K.T @ abs(V)) / denominator
    # phi may be taken as (exp(x) - 1) + 1, whose error is relative to 1 and not to phi.
    roundings = 32 + M + d + 2 / Q.min() + 2 / K.min()
    return {"output": Approx(value, absolute=roundings * FLOAT32 * (magnitude + abs(value)))}


def mistakes(Q, K, V):
    numerator, denominator = phi(Q) @ (phi(K).T @ V), phi(Q) @ phi(K).sum(axis=0)[:, None]
    yield (
        "This is the answer with no denominator.",
        "Divide row i by dot(phi(Q[i]), totals).",
        {"output": numerator},
    )
    for epsilon in (1e-5, 1e-6):
        yield (
            "This is the answer that results if an epsilon is added to the denominator.",
            "The denominator is always positive, and it can be small. Add nothing to it.",
            {"output": numerator / (denominator + epsilon)},
        )
