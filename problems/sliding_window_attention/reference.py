from judge.problem.layers import attended


def pattern_opposed(draw):
    return draw.between(6, 10)


def prepare(K, pattern):
    """Make every score very negative."""
    return {"K": -K} if pattern == "opposed" else {}


def reference(Q, K, V, window_size):
    return {"output": attended(Q, K, V, window=window_size)}


def mistakes(Q, K, V, window_size):
    yield (
        "This is the answer that results if a query sees no later key.",
        "The window reaches window_size keys to each side.",
        {"output": attended(Q, K, V, window=window_size, causal=True)},
    )
    for narrower in (window_size - 1, window_size // 2):
        yield (
            "This is the answer for a narrower window.",
            "Query i sees the keys from i - window_size to i + window_size, both ends included.",
            {"output": attended(Q, K, V, window=narrower)},
        )
