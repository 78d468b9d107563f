import numpy as np

WIDEN = False


def pattern_a_first(draw):
    return draw.between(1, 900)


def pattern_b_first(draw):
    return draw.between(-900, -1)


def prepare(A, pattern):
    """Move A to the other side of zero, so that the arrays do not overlap."""
    return {"A": -A[::-1]} if pattern in ("a_first", "b_first") else {}


def reference(A, B):
    return {"C": np.sort(np.concatenate([A, B]), kind="stable")}  # a stable sort merges them
