import numpy as np

from judge.problem.tolerance import all_whole, summed


def reference(input, kernel, kernel_size):
    output = np.correlate(input, kernel)
    whole = all_whole(input, kernel)
    # If this rough bound already shows that every sum is exact, skip the second long convolution.
    magnitude = abs(input).max() * abs(kernel).sum()
    if not whole or magnitude > 2**24 or output.size < 2**16:
        magnitude = np.correlate(abs(input), abs(kernel))
    return {"output": summed(output, magnitude, kernel_size, whole=whole)}
