import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

FLOOR = -200  # so far below zero that its exponential is 0 in float32


def pattern_plateau(draw):
    """Every exponential is 1 or 0, and fewer than 2**24 are 1, so their sum is exact."""
    levels = np.array([0, 0, FLOOR, FLOOR, FLOOR], np.float32)
    values = levels[draw.rng.integers(len(levels), size=draw.count, dtype=np.uint8)]
    values[[0, -1]] = 0
    return values


def reference(input, N):
    top = input.max()
    if top == 0 and ((input == 0) | (input == FLOOR)).all():
        roundings = 128 + min(6 * N, 2048)
    else:
        # An exponential magnifies the rounding of its argument, and a running sum may be
        # rescaled once for every term.
        roundings = 128 + 6 * N + 6 * (np.abs(input) + abs(top))
    input -= top
    output = np.exp(input, out=input)
    output /= output.sum()
    return {"output": Approx(output, relative=roundings * FLOAT32)}
