"""One wrong label would move two centroids, and then everything after them. So the inputs are
drawn again until no label in any iteration depends on rounding. To make that likely, many points
share each of a few places, which are called sites here.
"""

import numpy as np

from judge.problem.patterns import EXACT_FLOAT32
from judge.problem.tolerance import FLOAT32, Approx

WIDEN = False
_MOST_SITES = 1024
_ROUNDINGS = 64  # in a centroid, relative to the largest coordinate. The sums themselves are exact.
_BAND = 2.0**-8  # the largest y in timed calls


def pattern_bad_start(draw):
    return draw.between(-2, 2)


def pattern_twins(draw):
    return draw.between(-2, 2)


def pattern_thin_band(draw):
    """For timed calls. With y this small x alone decides, so every window is a valid y."""
    return draw.rng.integers(-4, 5, draw.count) * (_BAND / 4)


def _iterations(sites, weights, centroids, count):
    """Each iteration's squared distances, labels and new centroids, until nothing changes."""
    for _ in range(count):
        squares = sum((s[:, None] - c) ** 2 for s, c in zip(sites, centroids, strict=True))
        labels = squares.argmin(axis=1)
        members = np.bincount(labels, weights, centroids.shape[1])
        sums = np.array([np.bincount(labels, weights * s, len(members)) for s in sites])
        moved = np.where(members > 0, sums / members, centroids)
        yield squares, labels, moved
        if np.array_equal(moved, centroids):
            return
        centroids = moved


def _is_clear(sites, weights, centroids, count):
    """Whether each site is always so much nearer to one centroid that no rounding matters."""
    extent = max(np.abs(sites).max(), np.abs(centroids).max())
    drift = 2 * _ROUNDINGS * FLOAT32 * extent
    # The first term allows for the rounding of the distances, even if their squares are expanded.
    rounding = 64 * FLOAT32 * extent**2 + (2 * _BAND) ** 2 * (not sites[1].any())
    _, distinct = np.unique(centroids[0] + 1j * centroids[1], return_index=True)
    for index, (squares, _, _) in enumerate(_iterations(sites, weights, centroids, count)):
        if index == 0:  # twins tie exactly, however the distance is computed
            squares = squares[:, distinct]
        if squares.shape[1] > 1:
            best, second = np.partition(squares, 1, axis=1)[:, :2].T
            if (second - best <= 4 * np.sqrt(second) * drift + rounding).any():
                return False
    return True


def prepare(sample_size, k, max_iterations, rng, pattern):
    levels = min(EXACT_FLOAT32 // sample_size, 1000)  # so that no sum of coordinates rounds
    step = 2.0 ** np.floor(np.log2((1000 if pattern == "wide" else 32) / levels))
    count = min(sample_size, _MOST_SITES)
    while True:
        sites = step * rng.integers(-levels, levels + 1, (2, count))
        centroids = step * rng.uniform(-levels, levels, (2, k))
        if pattern in ("bad_start", "thin_band"):
            centroids = centroids / 4 - 0.7 * step * levels
        if pattern == "twins":
            centroids[:, -1] = centroids[:, rng.integers(k // 2 + 1) % k]
        if pattern == "thin_band":
            sites[1] = centroids[1] = 0
        centroids = centroids.astype(np.float32).astype(np.float64)
        site_of = rng.integers(count, size=sample_size)
        if _is_clear(sites, np.bincount(site_of, minlength=count), centroids, max_iterations):
            break
        count = max(1, count * 7 // 8)
    inputs = {"data_x": sites[0, site_of], "initial_centroid_x": centroids[0]}
    if pattern == "thin_band":
        return inputs
    return inputs | {"data_y": sites[1, site_of], "initial_centroid_y": centroids[1]}


def _answer(data_x, data_y, centroids, count):
    packed = np.stack([data_x, data_y], axis=1).view(np.int64).ravel()
    unique, site_of, weights = np.unique(packed, return_inverse=True, return_counts=True)
    sites = unique.view(np.float32).reshape(-1, 2).T.astype(np.float64)
    labels = None
    for step in _iterations(sites, weights, np.array(centroids, np.float64), count):
        _, labels, centroids = step
    return {
        "labels": labels[site_of],
        "final_centroid_x": centroids[0],
        "final_centroid_y": centroids[1],
    }


def reference(data_x, data_y, initial_centroid_x, initial_centroid_y, max_iterations):
    answer = _answer(data_x, data_y, (initial_centroid_x, initial_centroid_y), max_iterations)
    for name, data, initial in (
        ("final_centroid_x", data_x, initial_centroid_x),
        ("final_centroid_y", data_y, initial_centroid_y),
    ):
        extent = float(max(np.abs(data).max(), np.abs(initial).max()))
        answer[name] = Approx(answer[name], absolute=_ROUNDINGS * FLOAT32 * extent)
    return answer


def mistakes(data_x, data_y, initial_centroid_x, initial_centroid_y, max_iterations):
    centroids = initial_centroid_x, initial_centroid_y
    yield (
        "This is the answer that results from one more assignment or iteration.",
        "Run max_iterations iterations, and do not assign the points again after the last.",
        _answer(data_x, data_y, centroids, max_iterations + 1),
    )
