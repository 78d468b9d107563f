import numpy as np

from judge.problem.tolerance import Approx

CONVERGED = 1e-4  # the largest gradient that counts as zero, relative to its natural scale


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def prepare(n_samples, n_features, rng, pattern):
    """Noisy labels from a true model. No plane separates them, even with few samples.

    Each vector of an orthogonal basis appears twice, in two lengths and with both labels. So the
    likelihood falls in every direction, and has a finite maximum.
    """
    basis = np.linalg.qr(rng.standard_normal((n_features, n_features)))[0] * np.sqrt(n_features)
    lengths = rng.permuted(rng.uniform([0.6, 1.2], [0.9, 1.5], (n_features, 2)), axis=1)
    others = rng.uniform(-2, 2, (n_samples - 2 * n_features, n_features))
    truth = rng.standard_normal(n_features)
    truth *= rng.uniform(0.7, 1.2) / np.linalg.norm(truth)
    labels = rng.random(len(others)) < sigmoid(others @ truth)
    X = np.vstack([basis * lengths[:, :1], basis * lengths[:, 1:], others])
    y = np.concatenate([np.ones(n_features), np.zeros(n_features), labels])
    X = 0.8 * X + 0.2 * np.roll(X, 1, axis=1)  # correlates the features
    if pattern == "wide" or abs(X).max() > 10:
        X *= 10 / abs(X).max()
    order = rng.permutation(n_samples)
    return {"X": X[order], "y": y[order]}


def reference(X, y, n_samples, n_features):
    """Newton's method, which halves a step until the likelihood does not fall."""

    def loss(beta):
        return np.logaddexp(0, (1 - 2 * y) * (X @ beta)).sum()

    beta = np.zeros(n_features)
    for _ in range(100):
        p = sigmoid(X @ beta)
        gradient, weighted = X.T @ (y - p), X * np.sqrt(p * (1 - p))[:, None]
        hessian = weighted.T @ weighted
        step = np.linalg.solve(hessian, gradient)
        if step @ gradient < 1e-12 * n_samples:
            break
        while loss(beta + step) > loss(beta):
            step /= 2
        beta += step
    # Near the maximum, an error in beta is the gradient divided by the curvature.
    lowest, highest = np.linalg.eigvalsh(hessian)[[0, -1]]
    bound = CONVERGED * np.sqrt(n_samples * highest) / lowest
    return {"beta": Approx(beta + step, absolute=bound)}


def mistakes(X, y):
    yield (
        "This is the result of only one step of Newton's method.",
        "Repeat the step, with new probabilities, until the gradient is small.",
        {"beta": 4 * np.linalg.solve(X.T @ X, X.T @ (y - 0.5))},
    )
