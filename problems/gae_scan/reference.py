import numpy as np

from judge.problem.tolerance import FLOAT32, Approx, all_whole

WIDEN = False
_CHUNK = 32
_LEVELS = 16  # of a scan over the longest row
_AT_ONCE = 1 << 17  # elements
_UNDERFLOW = 1e-30  # what the terms whose discount underflows float32 can add up to


def pattern_undiscounted(draw):
    """Whole numbers, whose sums are exact in any order."""
    return draw.rng.integers(-4, 5, draw.count, dtype=np.int8)


def pattern_far_sighted(draw):
    return draw.between(-2, 2)


def pattern_myopic(draw):
    return draw.between(-2, 2)


def prepare(pattern, rng):
    if pattern == "undiscounted":
        return {"gamma": 1, "lam": 1}
    if pattern == "far_sighted":
        return {"gamma": 0.999, "lam": 0.995}
    if pattern == "myopic":
        return {"gamma": 0, "lam": 0.9} if rng.integers(2) else {"gamma": 0.9, "lam": 0}
    return {}


def _discounted(terms, decay):
    """The sum of decay ** n * terms[t + n] along each row, by a matrix product in each chunk."""
    rows, length = terms.shape
    powers = decay ** np.arange(_CHUNK + 1.0)
    powers[powers < 1e-100] = 0  # subnormal numbers are slow
    ahead = np.subtract.outer(np.arange(_CHUNK), np.arange(_CHUNK))
    padded = np.zeros((rows, -(-length // _CHUNK) * _CHUNK))
    padded[:, :length] = terms
    sums = (padded.reshape(-1, _CHUNK) @ np.tril(powers[ahead])).reshape(rows, -1, _CHUNK)
    if length > _CHUNK:
        sums[:, :-1] += _discounted(sums[:, 1:, 0], powers[-1])[:, :, None] * powers[:0:-1]
    return sums.reshape(rows, -1)[:, :length]


def _deltas(rewards, values, gamma):
    """Each delta, and the sum of the magnitudes of its three terms."""
    values = values.astype(np.float64)
    deltas, magnitudes = rewards - values, np.abs(rewards) + np.abs(values)
    deltas[:, :-1] += gamma * values[:, 1:]
    magnitudes[:, :-1] += gamma * np.abs(values[:, 1:])
    return deltas, magnitudes


def reference(rewards, values, gamma, lam, B, S):
    advantages, bound = np.empty((B, S)), np.empty((B, S), np.float32)
    step, decay = _AT_ONCE // S, gamma * lam
    for rows in (slice(first, first + step) for first in range(0, B, step)):
        deltas, magnitudes = _deltas(rewards[rows], values[rows], gamma)
        advantages[rows] = _discounted(deltas, decay)
        magnitude = _discounted(magnitudes, decay)
        # Scanning twice weighs each term by its steps. A step rounds the decay, a product and a
        # sum; the rest is for the delta and __powf. A tree also rounds every term at each level.
        bound[rows] = 8 * _discounted(magnitude, decay) + _LEVELS * magnitude
    bound *= FLOAT32
    bound += _UNDERFLOW
    if gamma == lam == 1 and all_whole(rewards, values):
        np.minimum(bound, 0.25, out=bound)
    return {"advantages": Approx(advantages, absolute=bound)}


def mistakes(rewards, values, gamma, lam):
    deltas, _ = _deltas(rewards, values, gamma)
    yield (
        "This is the answer that results if the scan runs from the first step to the last.",
        "An advantage depends on the later steps, so start at the end of the row.",
        {"advantages": _discounted(deltas[:, ::-1], gamma * lam)[:, ::-1]},
    )
    yield (
        "This is the answer that results if the next advantage is multiplied by lam alone.",
        "Multiply it by gamma * lam.",
        {"advantages": _discounted(deltas, lam)},
    )
