import numpy as np

WIDEN = False


def pattern_few(draw):
    """Four neighbouring values, so that a quarter of the elements match."""
    lowest = int(draw.rng.integers(draw.low, draw.high - 3))
    return draw.rng.integers(lowest, lowest + 4, draw.count, dtype=np.uint8)


def prepare(input, pattern):
    """Take P from one end of the input, because wrong solutions most often skip an end."""
    if pattern == "uniform":
        return {}  # a random P, which may match nothing
    return {"P": input.flat[0 if pattern == "spike_first" else -1]}


def reference(input, P):
    return {"output": np.count_nonzero(input == P)}


def mistakes(input, K, P):
    flat = input.reshape(-1)
    if flat.size > 4 and flat.size % 4:
        yield (
            "This is the count without the last elements, which do not fill a group of four.",
            "After the groups of four, count the last N * M * K % 4 elements one at a time.",
            {"output": np.count_nonzero(flat[: flat.size // 4 * 4] == P)},
        )
    if others := np.count_nonzero(flat == K):
        yield (
            "This is the number of elements that are equal to K.",
            "Here K is a size. The value to look for is P.",
            {"output": others},
        )
