import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

CONDITION = 3  # of X, at most


def pattern_unrelated(draw):
    return draw.between(-2, 2)


def prepare(n_samples, n_features, rng, pattern):
    """X has correlated columns, and singular values that lie within a factor of CONDITION."""
    left = np.linalg.qr(rng.standard_normal((n_samples, n_features)))[0]
    right = np.linalg.qr(rng.standard_normal((n_features, n_features)))[0]
    X = left * rng.uniform(1, CONDITION, n_features) @ right * np.sqrt(n_samples)
    if pattern == "unrelated":
        return {"X": X}
    y = X @ rng.uniform(-2, 2, n_features) + rng.standard_normal(n_samples)
    if pattern == "wide":
        X *= 1000 / abs(X).max()
        y *= 1000 / abs(y).max()
    return {"X": X, "y": y}


def reference(X, y, n_samples, n_features):
    gram = X.T @ X
    beta = np.linalg.solve(gram, X.T @ y)
    lowest, highest = np.linalg.eigvalsh(gram)[[0, -1]]
    # The relative error of the normal equations: from an iteration's stopping test, from the sums,
    # whose roundings are independent on such random data, and from the elimination.
    backward = (512 + 8 * np.sqrt(n_samples) + n_features) * FLOAT32
    size = np.linalg.norm(beta) + np.linalg.norm(y - X @ beta) / np.sqrt(highest)
    return {"beta": Approx(beta, absolute=highest / lowest * backward * size)}


def mistakes(X, y):
    yield (
        "Each coefficient was fitted as if its feature were the only one.",
        "The features are correlated, so solve the whole system, not only its diagonal.",
        {"beta": X.T @ y / (X * X).sum(axis=0)},
    )
