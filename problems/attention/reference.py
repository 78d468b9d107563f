import numpy as np

from judge.problem.layers import attended
from judge.problem.mistakes import missed_rescaling


def pattern_opposed(draw):
    return draw.between(6, 10)


def prepare(K, pattern):
    """Keys that point away from every query make every score very negative."""
    return {"K": -K} if pattern == "opposed" else {}


def reference(Q, K, V):
    return {"output": attended(Q, K, V)}


def mistakes(Q, K, V):
    return missed_rescaling([(Q, K, V)], np.vstack)
