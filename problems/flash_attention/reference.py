import numpy as np

from judge.problem.layers import attended
from judge.problem.mistakes import missed_rescaling
from judge.problem.tolerance import Approx


def pattern_opposed(draw):
    return draw.between(6, 10)


def prepare(K, pattern):
    """Keys that point away from every query make every score very negative."""
    return {"K": -K} if pattern == "opposed" else {}


def reference(Q, K, V):
    heads = [attended(*head) for head in zip(Q, K, V, strict=True)]
    value, bound = np.stack([h.value for h in heads]), np.stack([h.absolute for h in heads])
    return {"output": Approx(value, absolute=bound)}


def mistakes(Q, K, V):
    return missed_rescaling(list(zip(Q, K, V, strict=True)), np.stack)
