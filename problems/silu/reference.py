import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

WIDEN = False


def reference(input):
    divisor = np.exp(-input, dtype=np.float64)
    divisor += 1
    output = np.divide(input, divisor, out=divisor)
    # The sigmoid has an error relative to 1, and the input multiplies that error.
    return {"output": Approx(output, absolute=16 * FLOAT32 * np.abs(input))}
