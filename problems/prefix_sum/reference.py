import numpy as np

from judge.problem.tolerance import all_whole, summed

WIDEN = False  # the sums below convert to float64 as they add


def reference(input, N):
    # A scan may subtract a later part from a longer prefix, so every term adds to the bound.
    magnitude = np.abs(input).sum(dtype=np.float64)
    running = np.cumsum(input, dtype=np.float64)
    return {"output": summed(running, magnitude, N, whole=all_whole(input))}
