from judge.problem.layers import attended


def pattern_opposed(draw):
    return draw.between(6, 10)


def prepare(K, pattern):
    """Make every score very negative, so that hiding a key with a low score is not enough."""
    return {"K": -K} if pattern == "opposed" else {}


def reference(Q, K, V):
    return {"output": attended(Q, K, V, causal=True)}
