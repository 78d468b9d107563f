import numpy as np

WIDEN = False


def pattern_few(draw):
    """Four neighbouring values, so that a quarter of the elements match."""
    lowest = int(draw.rng.integers(draw.low, draw.high - 3))
    return draw.rng.integers(lowest, lowest + 4, draw.count, dtype=np.uint8)


def prepare(input, pattern):
    """Take K from one end of the input, because wrong solutions most often skip an end."""
    if pattern == "uniform":
        return {}  # a random K, which may match nothing
    return {"K": input.flat[0 if pattern == "spike_first" else -1]}


def reference(input, K):
    return {"output": np.count_nonzero(input == K)}
