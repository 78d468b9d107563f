import numpy as np

WIDEN = False


def pattern_few(draw):
    """Four neighbouring values, so that a quarter of the elements match."""
    lowest = np.int32(draw.rng.integers(draw.low, draw.high - 3))
    return draw.rng.integers(4, size=draw.count, dtype=np.int32) + lowest


def prepare(input, pattern):
    """Take K from one end of the input, because wrong solutions most often skip an end."""
    if pattern == "uniform":
        return {}  # a random K, which usually matches nothing
    return {"K": input[0 if pattern == "spike_first" else -1]}


def reference(input, K):
    return {"output": np.count_nonzero(input == K)}
