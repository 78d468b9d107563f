format: 1
title: Logistic regression
signature: void solve(const float* X, const float* y, float* beta, int n_samples, int n_features)

sizes:
  n_features: [1, 1000]
  n_samples: [2 * n_features, 100_000]
constraints: [n_samples * n_features <= 2**21]
work: n_samples * n_features
simulated_work: 30_000
arrays:
  X: {role: in, shape: [n_samples, n_features], range: [-10, 10]}
  y: {role: in, shape: [n_samples], range: [0, 1]}
  beta: {role: out, shape: [n_features], starts: zero}
patterns: [uniform, wide]
cases:
  - {n_features: 1, n_samples: 500, pattern: uniform}
  - {n_features: 35, n_samples: 700, pattern: uniform}

example:
  given:
    n_features: 2
    n_samples: 6
    X: [[1, 0], [1, 0], [1, 0], [0, 2], [0, 2], [0, 2]]
    y: [1, 1, 0, 1, 0, 0]
  expect: {beta: [0.6931, -0.3466]}

advice:
  wide: X used its whole range. A fixed step that suits small values is then too long, and the
    iteration does not settle.

hints:
  - There is no formula for the answer. Start from zeros, and improve beta in a loop on the host
    until the gradient is small.
  - The gradient is g = X^T (y - p). Use one kernel for the residuals y - p, with a thread for each
    sample, and another for the sums over the samples.
  - Add t * g to beta. The step t = 4 * |g|^2 / |X g|^2 never goes too far, whatever the scale of X.
    It costs one more product with X.
  - Stop when t * |g|^2 is below 1e-10 * n_samples. Also limit the number of steps.
