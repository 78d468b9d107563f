import numpy as np

WIDEN = False


def pattern_uniform(draw):
    """Drawn as bytes, which is quicker for the largest cases."""
    return draw.rng.integers(draw.low, draw.high, draw.count, dtype=np.uint8, endpoint=True)


def reference(input, S, E):
    return {"output": input[S : E + 1].sum(dtype=np.int64)}


def mistakes(input, S, E):
    if S < E:
        yield (
            "This is the sum without input[E].",
            "Both ends belong to the range, so it has E - S + 1 elements.",
            {"output": input[S:E].sum()},
        )
        yield (
            "This is the sum of a range that starts at index 0.",
            "Thread i must read input[S + i].",
            {"output": input[: E - S + 1].sum()},
        )
