import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from judge.problem.tolerance import FLOAT16, FLOAT32, Approx, all_whole

HALF_UNDERFLOW = 2.0**-25  # the error of rounding to a subnormal half


def convolved(input, weight, stride, padding):
    padded = np.pad(input, [(0, 0), (padding, padding), (padding, padding), (0, 0)])
    windows = sliding_window_view(padded, weight.shape[1:3], axis=(1, 2))[:, ::stride, ::stride]
    return np.stack([np.tensordot(image, weight, ([3, 4, 2], [1, 2, 3])) for image in windows])


def reference(input, weight, stride, padding):
    bound, terms = 0.0, weight[0].size
    if not all_whole(input, weight):
        # Each product may be rounded to half. Tensor cores truncate their sums: two roundings per
        # term.
        magnitude = convolved(abs(input), abs(weight), stride, padding)
        bound = (FLOAT16 + 2 * (terms + 4) * FLOAT32) * magnitude + terms * HALF_UNDERFLOW
    value = convolved(input, weight, stride, padding)
    return {"output": Approx(value, absolute=bound, relative=2 * FLOAT16)}


def mistakes(input, weight, stride, padding):
    yield (
        "This is the answer that results if the output's channel comes before its row and column.",
        "The output is N x P x Q x K. Write to ((n * P + p) * Q + q) * K + k.",
        {"output": convolved(input, weight, stride, padding).transpose(0, 3, 1, 2).reshape(-1)},
    )
