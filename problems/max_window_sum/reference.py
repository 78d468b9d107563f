import numpy as np

WIDEN = False


def pattern_best_first(draw):
    """Only the first element is the highest value. `prepare` raises the rest of its window."""
    values = draw.rng.integers(draw.low, 0, draw.count, dtype=np.int8)
    values[:1] = draw.high
    return values


def pattern_best_last(draw):
    return pattern_best_first(draw)[::-1]


def prepare(input, window_size, pattern):
    """Make the window at one end better than every other."""
    if pattern not in ("best_first", "best_last"):
        return {}
    raised = input.copy()
    window = raised[:window_size] if pattern == "best_first" else raised[-window_size:]
    np.abs(window, out=window)
    return {"input": raised}


def window_sums(input, window_size):
    prefix = np.zeros(input.size + 1, np.int32)
    np.cumsum(input, out=prefix[1:])
    return prefix[window_size:] - prefix[:-window_size]


def reference(input, window_size):
    return {"output": window_sums(input, window_size).max()}


def mistakes(input, window_size):
    sums = window_sums(input, window_size)
    if sums.size > 1 and sums[:-1].max():
        yield (
            "This is the best sum if the last window is left out.",
            "There are N - window_size + 1 windows. The last starts at N - window_size.",
            {"output": sums[:-1].max()},
        )
