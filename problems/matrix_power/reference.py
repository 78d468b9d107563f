import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

LARGEST = 2.0**60  # that any partial sum may reach
UNDERFLOW = 2.0**-126


def pattern_few_large(draw):
    """About one value near 1 or -1 in each row, so that few terms cancel even in a high power."""
    side = np.sqrt(draw.count)
    values = draw.between(-0.2, 0.2) / side
    large = draw.rng.integers(draw.count, size=int(side))
    values[large] = draw.rng.uniform(0.9, 1.1, len(large)) * draw.rng.choice([-1, 1], len(large))
    return values


def pattern_positive(draw):
    return draw.between(0, 2)


def growth(input):
    """The most by which one more factor, on either side, can multiply the largest element."""
    return max(float(abs(input).sum(axis).max()) for axis in (0, 1))


def prepare(input, P, pattern):
    """Scale the matrix down if its power could overflow."""
    excess = growth(input) / LARGEST ** (1 / P)
    return {"input": input / excess} if excess > 1 and pattern != "few_large" else {}


def reference(input, N, P):
    # However the factors are grouped, each of the P - 1 multiplications adds one sum's error.
    share = np.expm1((P - 1) * (N + 4) * FLOAT32)
    bound = share * np.linalg.matrix_power(abs(input), P)
    bound += 2 * P * N * UNDERFLOW * max(growth(input), 1) ** P
    return {"output": Approx(np.linalg.matrix_power(input, P), absolute=bound)}


def mistakes(input, P):
    yield (
        "This is the power P + 1.",
        "If you start from the input, P - 1 products are enough.",
        {"output": np.linalg.matrix_power(input, P + 1)},
    )
    yield (
        "This is the power P - 1.",
        "Count the products, and check that the last one ends in output.",
        {"output": np.linalg.matrix_power(input, P - 1)},
    )
    yield (
        "Each element was raised to the power by itself.",
        "Use matrix products.",
        {"output": input**P},
    )
