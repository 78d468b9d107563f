from judge.problem.layers import attended


def pattern_gentle_slope(draw):
    return draw.between(*draw.ordinary())


def pattern_steep_slope(draw):
    return draw.between(*draw.ordinary())


def pattern_opposed(draw):
    return draw.between(6, 10)


def prepare(K, M, N, alpha, pattern):
    """An ordinary slope leaves weight only on the keys at one end. A gentle one tests them all."""
    if pattern == "gentle_slope":
        return {"alpha": alpha * min(1, 2 / N)}
    if pattern == "steep_slope":
        return {"alpha": 1 if M > N else -1}  # the largest bias is then far above zero
    return {"K": -K} if pattern == "opposed" else {}


def reference(Q, K, V, alpha):
    return {"output": attended(Q, K, V, slope=alpha)}


def mistakes(Q, K, V, d, alpha):
    yield (
        "This is the answer that results if the bias has the wrong sign.",
        "The bias is alpha * (i - j), where i is the query and j is the key.",
        {"output": attended(Q, K, V, slope=-alpha)},
    )
    yield (
        "This is the answer that results if the bias is divided by sqrt(d) too.",
        "Divide the dot product first, and then add the bias.",
        {"output": attended(Q, K, V, slope=alpha / d**0.5)},
    )
    yield (
        "This is the answer with no bias.",
        "Add alpha * (i - j) to each score before the softmax.",
        {"output": attended(Q, K, V)},
    )
