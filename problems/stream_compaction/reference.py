import numpy as np

WIDEN = False


def pattern_with_zeros(draw):
    values = draw.between(-2, 2)
    values[::3] = 0.0
    values[1::7] = -0.0
    return values


def pattern_rare(draw):
    """Whole blocks keep nothing, and the last element is kept."""
    values = draw.between(-2, -1)
    values[::-2999] *= -1
    return values


def pattern_nearly_all(draw):
    return -pattern_rare(draw)


def reference(A):
    kept = np.compress(A > 0, A)
    out = np.zeros_like(A)
    out[: kept.size] = kept
    return {"out": out}
