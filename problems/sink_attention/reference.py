from judge.problem.layers import attended


def reference(Q, K, V, num_sinks, window_size):
    return {"output": attended(Q, K, V, causal=True, window=window_size - 1, sinks=num_sinks)}


def mistakes(Q, K, V, num_sinks, window_size):
    yield (
        "This is the answer for a window that is one key too long.",
        "The window includes the query's own position, so it starts at i - window_size + 1.",
        reference(Q, K, V, num_sinks, window_size + 1),
    )
    yield (
        "This is the answer with no sinks.",
        "The first num_sinks keys stay visible after the window has passed them.",
        reference(Q, K, V, 0, window_size),
    )
