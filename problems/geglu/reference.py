import math

import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

WIDEN = False
# NumPy has no erf. Linear interpolation in this table is within 2e-9 of the normal distribution
# function. Beyond the ends of the table, that function is within 2e-9 of 0 or 1.
REACH, STEPS = 6, 4096
POINTS = np.arange(-REACH * STEPS, REACH * STEPS + 2) / STEPS
TABLE = np.array([math.erfc(-point / math.sqrt(2)) / 2 for point in POINTS])
SLOPES = np.diff(TABLE)
PIECE = 1 << 15  # temporaries of this length stay in the cache


def normal_distribution(x):
    position = np.clip(x, -REACH, REACH)
    position *= STEPS  # a power of two, so this is exact
    below = np.floor(position)
    position -= below
    index = below.astype(np.intp)
    index += REACH * STEPS
    return SLOPES.take(index, mode="clip") * position + TABLE.take(index, mode="clip")


def reference(input):
    value, gate = np.split(input, 2)
    output, bound = np.empty(gate.size), np.empty(gate.size, np.float32)
    for start in range(0, gate.size, PIECE):
        piece = slice(start, start + PIECE)
        product = np.multiply(value[piece], gate[piece], dtype=np.float64)
        # 1 + erf cancels below zero, so the error is relative to the product, not to the result.
        bound[piece] = 20 * FLOAT32 * np.abs(product)
        np.multiply(product, normal_distribution(gate[piece]), out=output[piece])
    return {"output": Approx(output, absolute=bound)}
