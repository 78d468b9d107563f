format: 1
title: Decaying attention
signature: void solve(const float* Q, const float* K, const float* V, float* output, int seq_len, int d_model, float gamma)

sizes:
  seq_len: [1, 8192]
  d_model: [1, 256]
constraints: [seq_len * d_model <= 2**20]
scalars:
  gamma: {range: [0.01, 1]}
work: seq_len * seq_len * (d_model + 8)
simulated_work: 3_000_000
memory_cap: 2**29 + 12 * seq_len * seq_len  # room for whole matrices of scores and powers
arrays:
  Q: {role: in, shape: [seq_len, d_model], range: [-4, 4]}
  K: {role: in, shape: [seq_len, d_model], range: [-4, 4]}
  V: {role: in, shape: [seq_len, d_model], range: [-4, 4]}
  output: {role: out, shape: [seq_len, d_model], starts: zero}
patterns: [uniform, slow_decay, fast_decay, no_decay, offset]
long_pattern: slow_decay
cases:
  - {seq_len: 70, d_model: 256, pattern: slow_decay}
  - {seq_len: 200, d_model: 64, pattern: slow_decay}
  - {seq_len: 300, d_model: 8, pattern: fast_decay}
  - {seq_len: 1100, d_model: 4, pattern: no_decay}

example:
  given: {seq_len: 3, d_model: 1, gamma: 0.5, Q: [[1], [2], [1]], K: [[2], [1], [-1]],
    V: [[4], [3], [1]]}
  expect: {output: [[8], [14], [2.5]]}

speed:
  timed: {seq_len: 8192, d_model: 128}
  modelled: {seq_len: 1024, d_model: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Compute each score and each power once, not once for every column of the output.
    - name: tiled
      ratio: 0.16
      witness: tiled.cu
      hints:
        - This is two matrix products, with the powers applied between them.
        - Let a block take 64 queries, and go through the tiles of keys up to the diagonal. Keep
          patches of scores and outputs in registers.
    - name: chunked
      ratio: 0.0085
      witness: chunked.cu
      hints:
        - There is no softmax, so you may sum K[m]^T V[m] first and multiply by Q[n] afterwards. All
          earlier tokens then fit in one d_model x d_model state.
        - Cut the sequence into chunks. Compute each chunk's own state in parallel, and then scan
          the states, with a factor of gamma^chunk for each step.
        - A chunk's output is Q times the state before it, with a power of gamma for each row, plus
          the plain formula inside the chunk.

advice:
  slow_decay: gamma was close to 1, so distant tokens still counted. Does a loop leave them out?
  fast_decay: gamma was small, so a negative power of it overflows. Infinity times 0 is NaN.
  no_decay: gamma was exactly 1. Do you divide by 1 - gamma, or by its logarithm?

hints:
  - There is no softmax and no division by a total. Token n uses tokens 0 to n, and its own factor
    is gamma^0 = 1.
  - Never compute a negative power of gamma, because it can overflow. Skip the later tokens, and do
    not split gamma^(n - m) into gamma^n / gamma^m.
  - Give each query a block. Put its n + 1 weights in shared memory, and then let each thread sum
    some columns of the output.
