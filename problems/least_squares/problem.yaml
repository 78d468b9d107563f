format: 1
title: Least squares
signature: void solve(const float* X, const float* y, float* beta, int n_samples, int n_features)

sizes:
  n_features: [1, 1000]
  n_samples: [n_features, 100_000]
constraints: [n_samples * n_features * n_features <= 2**30, n_samples * n_features <= 2**22]
work: (n_samples + n_features) * n_features * n_features
simulated_work: 2_000_000
flat_tensors: true  # as on LeetGPU
arrays:
  X: {role: in, shape: [n_samples, n_features], range: [-1000, 1000]}
  y: {role: in, shape: [n_samples], range: [-1000, 1000]}
  beta: {role: out, shape: [n_features], starts: zero}
patterns: [uniform, unrelated, wide]
cases:
  - {n_features: 19, n_samples: 1300, pattern: uniform}
  - {n_features: 67, n_samples: 333, pattern: unrelated}
  - {n_features: 131, n_samples: 2100, pattern: uniform}

example:
  given: {n_features: 2, n_samples: 3, X: [[1, -1], [1, 0], [1, 2]], y: [0, 3, 4]}
  expect: {beta: [1.929, 1.214]}

speed:
  timed: {n_features: 64, n_samples: 2**16}
  modelled: {n_features: 64, n_samples: 2**12}
  pattern: unrelated
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each element of X^T X a thread, and let threadIdx.x run along a row of X. Update all
          rows of the small system in parallel too.
    - name: split_samples
      ratio: 0.42
      witness: split_samples.cu
      hints:
        - X^T X has only 4096 elements at the timed size, and each is a sum of 65,536 terms. How
          much of the GPU do 4096 threads use?
        - Let the grid's third dimension choose a run of samples. Each block sums only its run, and
          adds the result to the matrix with atomicAdd.

advice:
  unrelated: y had no relation to X, so no coefficients fitted it well. Do all samples take part in
    the sums?
  wide: The values were near the ends of their range. An iterative method needs a step that fits the
    scale of X.

hints:
  - At the minimum, the gradient is zero. That gives the linear system (X^T X) beta = X^T y, which
    has only n_features equations.
  - Build that system in one kernel. If you treat y as one more column of X, the right-hand side is
    one more column of the matrix.
  - Solve it by elimination, with one launch for each column k. Subtract a multiple of row k from
    every other row. The matrix is positive definite, so you never have to swap rows.
  - In step k, write only the columns after k. Column k holds the factors, which other threads still
    read.
