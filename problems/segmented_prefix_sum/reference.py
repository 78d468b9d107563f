import numpy as np

from judge.problem.patterns import integers
from judge.problem.tolerance import all_whole, summed

WIDEN = False


def pattern_one_segment(draw):
    return integers(draw)


def pattern_long_segments(draw):
    return integers(draw)


def pattern_aligned_segments(draw):
    return integers(draw)


def pattern_singletons(draw):
    return integers(draw)


def prepare(N, pattern, rng):
    """The patterns above differ only in their flags."""
    flags = np.zeros(N, np.int32)
    if pattern == "singletons":
        flags[:] = 1
    elif pattern == "aligned_segments":
        flags[::1024] = flags[256::1024] = 1
    elif pattern == "long_segments":
        flags[[N // 11, N // 7, N - 1 - N // 13]] = 1
    elif pattern != "one_segment":
        mean_length = 256 if pattern == "integers" and N > 512 else 6
        flags[rng.integers(N, size=N // mean_length + 1)] = 1
    flags[0] = 1
    return {"flags": flags}


def reference(values, flags, N):
    before = np.zeros(N)
    np.cumsum(values[:-1], dtype=np.float64, out=before[1:])
    starts = np.flatnonzero(flags)
    before -= np.repeat(before[starts], np.diff(starts, append=N))
    # A solution may subtract two plain prefix sums, as this does, so every term adds to the bound.
    magnitude = np.abs(values).sum(dtype=np.float64)
    return {"output": summed(before, magnitude, N, whole=all_whole(values))}
