import numpy as np

from judge.problem.layers import attended
from judge.problem.mistakes import missed_rescaling
from judge.problem.tolerance import Approx


def pattern_heads_apart(draw):
    return draw.between(6, 10)


def prepare(K, d_model, h, pattern):
    """Scores far below zero in the even heads, and far above it in the odd ones."""
    if pattern != "heads_apart":
        return {}
    return {"K": K * np.resize([-1, 1], h).repeat(d_model // h)}


def reference(Q, K, V, h):
    heads = list(map(attended, np.hsplit(Q, h), np.hsplit(K, h), np.hsplit(V, h)))
    value = np.hstack([head.value for head in heads])
    return {"output": Approx(value, absolute=np.hstack([head.absolute for head in heads]))}


def mistakes(Q, K, V, h):
    heads = zip(np.hsplit(Q, h), np.hsplit(K, h), np.hsplit(V, h), strict=True)
    return missed_rescaling(list(heads), np.hstack)
