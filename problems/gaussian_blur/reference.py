import numpy as np

from judge.problem.layers import correlated


def prepare(kernel):
    """A bell shape, made uneven so that a flipped or transposed kernel gives a wrong answer."""
    down, across = (np.exp(-(np.linspace(-1.2, 1.2, side) ** 2)) for side in kernel.shape)
    weights = np.outer(down, across) * (1 + kernel)
    return {"kernel": weights / weights.sum()}


def reference(input, kernel):
    padded = np.pad(input, [(side // 2, side // 2) for side in kernel.shape])
    return {"output": correlated(padded, kernel)}
