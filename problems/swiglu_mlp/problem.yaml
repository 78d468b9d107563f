format: 1
title: SwiGLU feed-forward block
signature: void solve(const float* x, const float* W_gate, const float* W_up, const float* W_down,
  float* output, int M, int d_model, int d_ffn)

sizes:
  M: [1, 2**16]
  d_model: [1, 8192]
  d_ffn: [1, 2**15]
constraints: [M * d_model * d_ffn <= 2**29, M * d_model + M * d_ffn + d_model * d_ffn <= 2**22]
work: 3 * M * d_model * d_ffn
simulated_work: 3_000_000
arrays:
  x: {role: in, shape: [M, d_model], range: [-10, 10]}
  W_gate: {role: in, shape: [d_model, d_ffn], range: [-10, 10]}
  W_up: {role: in, shape: [d_model, d_ffn], range: [-10, 10]}
  W_down: {role: in, shape: [d_ffn, d_model], range: [-10, 10]}
  output: {role: out, shape: [M, d_model]}
patterns: [uniform, small, integers, wide]
long_pattern: integers
cases:
  - {M: 64, d_model: 64, d_ffn: 128, pattern: small}
  - {M: 67, d_model: 70, d_ffn: 133, pattern: small}

example:
  given:
    M: 1
    d_model: 2
    d_ffn: 3
    x: [[1, 2]]
    W_gate: [[1, 2, -1], [0, -1, 0]]
    W_up: [[0, 1, 1], [1, 1, 0]]
    W_down: [[1, 0], [5, 5], [1, 2]]
  expect: {output: [[1.193, -0.5379]]}

speed:
  timed: {M: 1024, d_model: 512, d_ffn: 1024}
  modelled: {M: 128, d_model: 256, d_ffn: 256}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Compute each hidden value only once, and keep it in a buffer. In both kernels, let
          threadIdx.x run along a row of the result.
    - name: thread_tiles
      ratio: 0.56
      witness: thread_tiles.cu
      hints:
        - Nearly all of the time goes to the three products. Tile them as in matrix multiplication.
        - Let one kernel keep a patch of gate and the same patch of up in registers. They share the
          tile of x, and SiLU is applied before anything is stored.

advice:
  small: The gate values were near zero, where SiLU differs most from ReLU.
  wide: Some gate values were far from zero. exp(g) / (1 + exp(g)) is then infinity over infinity.
    Use g / (1 + expf(-g)).

hints:
  - An element of output needs a whole row of hidden. So use two kernels, with an M x d_ffn buffer
    between them.
  - In the first kernel, a thread computes the same element of gate and of up. It stores
    SiLU(gate) * up.
  - The second kernel is a plain matrix product. Its shared dimension is d_ffn, and its result has
    d_model columns.
