import numpy as np

from judge.problem.tolerance import FLOAT32, Approx


def reference(input):
    output = np.exp(np.negative(input, out=input), out=input)
    output += 1
    np.reciprocal(output, out=output)
    # The form (1 + tanh(x / 2)) / 2 is allowed. Its error is relative to 1, not to the result.
    return {"output": Approx(output, absolute=8 * FLOAT32, relative=8 * FLOAT32)}
