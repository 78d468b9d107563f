import numpy as np

from judge.problem.tolerance import FLOAT32, Approx, all_whole, summed

WIDEN = False


def pattern_sparse(draw):
    """Zero except at the ends and a few other places. Adding zero is exact, so bounds are small."""
    values = np.zeros(draw.count, np.float32)
    places = np.append(draw.rng.integers(draw.count, size=128), [0, draw.count - 1])
    values[places] = draw.rng.uniform(1, 2, places.size)
    return values


def prepare(a, b, rng, pattern):
    """Put a below b. With whole samples, the width is a power of two, so scaling is exact."""
    if pattern == "integers":
        a = int(rng.integers(-100, 100))
        return {"a": a, "b": a + 2 ** int(rng.integers(1, 8))}
    a, b = min(a, b, 999), max(a, b)
    return {"a": a, "b": max(b, a + 0.25)}


def reference(y_samples, a, b, n_samples):
    weight = (b - a) / n_samples
    total = y_samples.sum(dtype=np.float64)
    magnitude = np.abs(y_samples).sum(dtype=np.float64)
    # A solution may scale each partial sum, and only a power of two keeps that exact.
    exact = np.frexp(weight)[0] == 0.5 and n_samples.bit_count() == 1 and all_whole(y_samples)
    bound = summed(total, magnitude, np.count_nonzero(y_samples) + 8, whole=exact).absolute
    return {"result": Approx(total * weight, absolute=bound * weight, relative=4 * FLOAT32)}


def mistakes(y_samples, a, b):
    yield (
        "This is the mean of the samples.",
        "Multiply it by the width of the interval, b - a.",
        {"result": y_samples.mean(dtype=np.float64)},
    )
    yield (
        "This is the sum of the samples times b - a.",
        "Divide it by n_samples.",
        {"result": y_samples.sum(dtype=np.float64) * (b - a)},
    )
