import numpy as np

_LEVELS = 512  # on each side of zero, so a squared distance is below 2**22 squared steps
_LEAF = 128


def pattern_scattered(draw):
    """For timed calls. These are already on a lattice, so every window of them is a valid input."""
    return 2 * draw.rng.integers(-500, 501, draw.count)


def prepare(points, pattern):
    """Move the points to a lattice on which every squared distance is exact in float32.

    Different distances then even have different square roots.
    """
    if pattern == "scattered":
        return {}
    step = 2.0 ** np.ceil(np.log2(max(float(np.abs(points).max()), 1e-6) / _LEVELS))
    return {"points": np.rint(points / step) * step}


def _leaves(points, members):
    """Groups of points that are close together, by halving along the longest side."""
    if len(members) <= _LEAF:
        return [members]
    own = points[members]
    order = members[np.argsort(own[:, np.ptp(own, axis=0).argmax()])]
    return [leaf for half in np.array_split(order, 2) for leaf in _leaves(points, half)]


def _squared_distances(points, members, candidates):
    squares = sum((axis[members, None] - axis[candidates]) ** 2 for axis in points.T)
    squares[members[:, None] == candidates] = np.inf
    return squares


def reference(points, N):
    points = points.reshape(N, 3)
    indices = np.empty(N, np.int64)
    leaves = _leaves(points, np.arange(N))
    lows = np.array([points[leaf].min(axis=0) for leaf in leaves])
    highs = np.array([points[leaf].max(axis=0) for leaf in leaves])
    for leaf, low, high in zip(leaves, lows, highs, strict=True):
        # Each member has a neighbour within `reach`, so nothing farther from the leaf can win.
        reach = np.sqrt(_squared_distances(points, leaf, leaf).min(axis=1).max()) * 1.001
        low, high = low - reach, high + reach
        touching = np.flatnonzero(((highs >= low) & (lows <= high)).all(axis=1))
        near = np.concatenate([leaves[other] for other in touching])
        near = np.sort(near[((points[near] >= low) & (points[near] <= high)).all(axis=1)])
        indices[leaf] = near[_squared_distances(points, leaf, near).argmin(axis=1)]
    return {"indices": indices}


def mistakes(points, N):
    everyone = np.arange(N)
    yield (
        "Each point has found itself.",
        "Skip j == i, whose distance is always 0.",
        {"indices": everyone},
    )
    squares = _squared_distances(points.reshape(N, 3), everyone, everyone)
    yield (
        "This is the answer that results if the highest index wins a tie.",
        "Among equally near points, take the one with the lowest index.",
        {"indices": N - 1 - squares[:, ::-1].argmin(axis=1)},
    )
