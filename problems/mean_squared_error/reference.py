import numpy as np

from judge.problem.tolerance import EXACT_FLOAT32, all_whole, rounded

WIDEN = False


def pattern_sparse(draw):
    """Zero except at the ends and a few other places. Adding zero is exact, so bounds are small."""
    values = np.zeros(draw.count, np.float32)
    places = np.append(draw.rng.integers(draw.count, size=128), [0, draw.count - 1])
    values[places] = draw.rng.uniform(-2, 2, places.size)
    return values


def pattern_bits(draw):
    """Zeros and ones, with few enough ones that the squares add up exactly."""
    one_in = max(2, draw.count >> 22)
    return draw.rng.integers(one_in, size=draw.count, dtype=np.uint8) == 0


def reference(predictions, targets, N):
    differences = np.subtract(predictions, targets, dtype=np.float64)
    terms = np.count_nonzero(differences)
    total = np.square(differences, out=differences).sum()
    # A solution may divide each partial sum by N, and only a power of two keeps that exact.
    exact = N.bit_count() == 1 and total <= EXACT_FLOAT32 and all_whole(predictions, targets)
    return {"mse": rounded(total / N, roundings=12 if exact else 12 + terms)}
