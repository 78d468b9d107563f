import numpy as np

from judge.problem.tolerance import all_whole, summed

WIDEN = False  # the sums below convert to float64 as they add, which avoids a large copy


def reference(input, N):
    total = input.sum(dtype=np.float64)
    magnitude = np.abs(input).sum(dtype=np.float64)
    return {"output": summed(total, magnitude, N, whole=all_whole(input))}
