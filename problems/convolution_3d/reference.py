import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from judge.problem.tolerance import all_whole, summed

WIDEN = False


def correlate(input, kernel, dtype=np.float64):
    """Each slice of the input meets all slices of the kernel in one matrix product."""
    depth, rows, cols = np.subtract(input.shape, kernel.shape) + 1
    taps = kernel.reshape(len(kernel), -1).astype(dtype)
    output = np.zeros((depth, rows * cols), dtype)
    for at, image in enumerate(input):
        if not image.any():
            continue
        shifted = sliding_window_view(image.astype(dtype), (rows, cols)).reshape(-1, rows * cols)
        for d, share in enumerate(taps @ shifted):
            if 0 <= at - d < depth:
                output[at - d] += share
    return output.reshape(depth, rows, cols)


def reference(input, kernel):
    largest = float(np.abs(input).max()) * float(np.abs(kernel).sum())
    if input.size > 1 << 16 and largest < 1 << 23 and all_whole(input, kernel):
        exact = correlate(input, kernel, np.float32)  # no partial sum can round
        return {"output": summed(exact, largest, kernel.size, whole=True)}
    value, magnitude = correlate(input, kernel), correlate(np.abs(input), np.abs(kernel))
    return {"output": summed(value, magnitude, kernel.size, whole=all_whole(input, kernel))}


def mistakes(input, kernel):
    yield (
        "This is the answer that results if the kernel is flipped.",
        "Tap (d, r, c) multiplies input (i + d, j + r, k + c).",
        {"output": correlate(input, kernel[::-1, ::-1, ::-1])},
    )
