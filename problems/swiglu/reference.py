import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

WIDEN = False


def reference(input):
    gate, value = np.split(input, 2)
    divisor = np.exp(-gate, dtype=np.float64)
    divisor += 1
    product = np.multiply(gate, value, dtype=np.float64)
    # The sigmoid has an error relative to 1, and both factors multiply that error.
    bound = 20 * FLOAT32 * np.abs(product)
    return {"output": Approx(np.divide(product, divisor, out=divisor), absolute=bound)}
