import numpy as np

from judge.problem.layers import normalized


def pattern_shifted(draw):
    return draw.between(1, 3)


def pattern_flat(draw):
    return draw.between(50, 100)


def prepare(input, pattern):
    """Make each row constant, so that a one-pass variance is only rounding error."""
    return {"input": np.broadcast_to(input[:, :1], input.shape)} if pattern == "flat" else {}


def reference(input, weight, bias, eps):
    return {"output": normalized(input, 1, weight, bias, eps)}
