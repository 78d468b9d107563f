import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

_PAIRS_AT_ONCE = 1 << 16
_UNDERFLOW = 1e-28  # what the terms that underflow float32 can add up to


def pattern_heavy_ends(draw):
    """Two bodies outweigh all the others, so losing one shows in a sum of any length."""
    if draw.low < 0:
        return draw.between(-2, 2)
    masses = draw.between(0, 0.01)
    masses[[0, -1]] = draw.high
    return masses


def _pulls(positions, masses, squared_softening):
    """The accelerations, and for each body a bound on the sum of its terms' magnitudes.

    Float64 has bits to spare, so the differences are multiplied out into matrix products.
    """
    centred = positions - positions.mean(axis=0)
    norms, ones = (centred**2).sum(axis=1), np.ones(len(masses))
    left = np.column_stack([-2 * centred, norms + squared_softening, ones])
    right = np.vstack([centred.T, ones, norms])
    weighted = np.column_stack([centred, ones]) * masses[:, None]
    sums, magnitudes = np.empty(weighted.shape), np.empty(len(masses))
    step = max(1, _PAIRS_AT_ONCE // len(masses))
    for first in range(0, len(masses), step):
        rows = slice(first, first + step)
        inverse_squares = 1 / (left[rows] @ right)
        np.fill_diagonal(inverse_squares[:, first:], 0)
        magnitudes[rows] = inverse_squares @ masses
        inverse_squares *= np.sqrt(inverse_squares)
        sums[rows] = inverse_squares @ weighted
    return sums[:, :3] - centred * sums[:, 3:], magnitudes[:, None]


def reference(positions, masses, N, softening):
    value, magnitudes = _pulls(positions, masses, softening**2)
    # A term has about 30 roundings if it cubes rsqrtf, and a few more if it uses __powf.
    return {"accelerations": Approx(value, absolute=(N + 64) * FLOAT32 * magnitudes + _UNDERFLOW)}


def mistakes(positions, masses, softening):
    yield (
        "Every acceleration points the wrong way.",
        "Gravity attracts. For body i, the difference is positions[j] - positions[i].",
        {"accelerations": -_pulls(positions, masses, softening**2)[0]},
    )
    yield (
        "This is the answer that results if the softening is not squared.",
        "Add softening * softening to the squared distance.",
        {"accelerations": _pulls(positions, masses, softening)[0]},
    )
