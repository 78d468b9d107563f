import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

WIDEN = False
EPSILON = 0.01
# b takes up to 14 roundings with a fast square root and division. The peak is such a b too, and
# the last addition and division take up to 6.
ROUNDINGS = 2 * 14 + 6
# A subnormal input may be flushed to zero. The gain and the division then magnify that loss.
FLUSHED = 4 / EPSILON * float(np.finfo(np.float32).tiny)


def pattern_noise(draw):
    """Bell-shaped, so that even in a long row the peak stands clear of the other values."""
    return draw.rng.standard_normal(draw.count, dtype=np.float32) * np.float32(0.2)


def reference(input, gain):
    output = np.empty(input.shape)
    for row, (values, factor) in enumerate(zip(input, gain, strict=True)):
        a = values.astype(np.float64) * float(factor)
        b = a / np.sqrt(1 + a * a)
        output[row] = b / (np.abs(b).max() + EPSILON)
    return {"output": Approx(output, FLUSHED, ROUNDINGS * FLOAT32)}
