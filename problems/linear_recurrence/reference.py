import math

import numpy as np

from judge.problem.tolerance import FLOAT32, Approx, all_whole

WIDEN = False
_UNDERFLOW = 1e-30  # what the terms whose factor underflows float32 can add up to
_AT_ONCE = 1 << 19  # elements
_LEVELS = 16  # of a scan over the longest row


def pattern_running_sum(draw):
    """Whole numbers, so every order is exact. `a` is 1, apart from a rare 0 that restarts."""
    if draw.low < 0:
        return draw.rng.integers(-4, 5, draw.count, dtype=np.int8)
    values = np.ones(draw.count, np.float32)
    values[draw.rng.integers(draw.count, size=draw.count // 8192 + 1)] = 0
    return values


def pattern_slow_decay(draw):
    return draw.between(-2, 2) if draw.low < 0 else draw.between(0.99, 1)


def _scans(a, x):
    """h, and the sum over its terms of |term| * (the number of roundings that it may have).

    A row is cut into chunks that advance together, so there are about sqrt(L) steps in Python.
    """
    rows, length = a.shape
    steps = math.isqrt(length - 1) + 1

    def by_step(values):
        padded = np.zeros((rows, -(-length // steps) * steps))
        padded[:, :length] = values
        return padded.reshape(rows, -1, steps).transpose(2, 1, 0).copy()

    def scanned(h):
        for step in range(1, steps):
            h[step] += a[step] * h[step - 1]
        for chunk in range(1, h.shape[1]):
            h[-1, chunk] += products[-1, chunk] * h[-1, chunk - 1]
        h[:-1, 1:] += products[:-1, 1:] * h[-1, :-1]
        return h

    a, x = by_step(a), by_step(x)
    products = np.cumprod(a, axis=0)
    magnitude = scanned(np.abs(x))
    # Scanning twice weighs each term by its steps. A step costs a multiplication and an addition,
    # and we allow twice that. In a tree, even the newest term is rounded at every level.
    roundings = 4 * scanned(magnitude.copy()) + _LEVELS * magnitude
    return [v.transpose(2, 1, 0).reshape(rows, -1)[:, :length] for v in (scanned(x), roundings)]


def reference(a, x, B, L):
    h, bound = np.empty((B, L)), np.empty((B, L), np.float32)
    step = _AT_ONCE // L
    for rows in (slice(first, first + step) for first in range(0, B, step)):
        h[rows], bound[rows] = _scans(a[rows], x[rows])
    bound *= FLOAT32
    bound += _UNDERFLOW
    if all_whole(a, x):  # no sum of 65,536 such values rounds
        np.minimum(bound, 0.25, out=bound)
    return {"h": Approx(h, absolute=bound)}


def mistakes(a, x):
    yield (
        "This is the answer that results if h[t - 1] is multiplied by a[t - 1].",
        "Step t uses a[t] and x[t], so a[0] has no effect.",
        {"h": _scans(np.roll(a, 1, axis=1), x)[0]},
    )
