format: 1
title: Token embedding
signature: void solve(const int* token_ids, const int* position_ids, const float* token_embeddings, const float* position_embeddings, const float* gamma, const float* beta, float* output, int B, int T, int V, int P, int D, float eps)

sizes:
  B: [1, 64]
  T: [1, 1024]
  V: [1, 50_000]
  P: [1, 4096]
  D: [1, 1024]
constraints: [B * T * D <= 2**24, V * D <= 2**25]
work: B * T * max(D, 128) + (V + P) * D // 4  # most rows of a table are never read
scalars:
  eps: {choices: [1e-5]}
arrays:
  token_ids: {role: in, shape: [B, T], range: [0, V - 1], pattern: wide}
  position_ids: {role: in, shape: [T], range: [0, P - 1], pattern: wide}
  token_embeddings: {role: in, shape: [V, D], range: [-10, 10]}
  position_embeddings: {role: in, shape: [P, D], range: [-10, 10]}
  gamma: {role: in, shape: [D], range: [0.1, 10], pattern: wide}
  beta: {role: in, shape: [D], range: [-10, 10], pattern: uniform}
  output: {role: out, shape: [B, T, D]}
patterns: [uniform, shifted, wide, tiny, flat]
cases:
  - {B: 2, T: 5, V: 11, P: 7, D: 768, pattern: shifted}
  - {B: 2, T: 3, V: 4, P: 9, D: 1023, pattern: shifted}
  - {B: 4, T: 16, V: 40, P: 20, D: 100, pattern: flat}

example:
  given:
    B: 2
    T: 2
    V: 3
    P: 3
    D: 2
    eps: 1e-5
    token_ids: [[2, 0], [1, 2]]
    position_ids: [1, 2]
    token_embeddings: [[1, 0], [0, 6], [3, 1]]
    position_embeddings: [[9, 9], [2, 0], [0, 5]]
    gamma: [1, 2]
    beta: [0, 1]
  expect: {output: [[[1, -1], [-1, 3]], [[-1, 3], [-1, 3]]]}

speed:
  timed: {B: 64, T: 1024, V: 50_000, P: 1024, D: 256}
  modelled: {B: 64, T: 64, V: 3125, P: 64, D: 256}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Let a group of threads share a token, with neighbouring threads on neighbouring features.
          With one thread per token, the lanes of a warp read 32 different rows.
    - name: warp_per_token
      ratio: 0.5
      witness: warp_per_token.cu
      hints:
        - A timed row has only 256 features. How many barriers does a block pass for each load?
        - Give each token one warp, which can add up with __shfl_xor_sync and needs no barrier.
        - A lane has at most 32 features. Load them once, four at a time if D is a multiple of 4,
          and keep them in registers for the mean, the variance and the output.

advice:
  shifted: The mean was not near zero. Do threads past the row's end add (0 - mean)^2 to the
    variance?
  tiny: The variance was far below eps. Is eps added inside the square root?
  flat: Each row was constant and far from zero. Rounding can then make mean(x * x) - mean * mean
    negative. If you use that formula, clamp it with fmaxf(variance, 0.0f), or use a second pass.

hints:
  - Each of the B * T tokens gives one row of the output, and needs one row of each table.
  - For row r of the output, the token is token_ids[r] and the position is position_ids[r % T]. All
    the sequences share position_ids.
  - Give each token a block. Point at its two rows, and do what layer_norm does, with the sum of
    the two rows as the input.
