format: 1
title: Llama block
signature: void solve(const float* x, float* output, const float* weights, const float* cos, const float* sin, int seq_len)

sizes:
  seq_len: [1, 1024]
work: (seq_len + 4) * 2_819_072 + 512 * seq_len * seq_len
simulated_work: 26_000_000  # five tokens
arrays:
  x: {role: in, shape: [seq_len, 512], range: [-1, 1]}
  weights: {role: in, shape: [2_819_072], range: [-0.05, 1.2], pattern: zeros}  # see prepare
  cos: {role: in, shape: [seq_len, 32], range: [-1, 1]}
  sin: {role: in, shape: [seq_len, 32], range: [-1, 1]}
  output: {role: out, shape: [seq_len, 512]}
patterns: [uniform, faint, zeros]
cases:
  - {seq_len: 17}
  - {seq_len: 131}

example:
  sizes: {seq_len: 2}

speed:
  timed: {seq_len: 1024}
  modelled: {seq_len: 64}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each output of a matrix product its own thread, in square blocks. Compute each norm
          and each score only once.
    - name: tiled
      ratio: 0.2
      witness: tiled.cu
      hints:
        - A matrix has a row for each output, so neighbouring threads read different rows. Load
          tiles along the rows, and transpose them in shared memory.
        - Use register tiles for the products and the attention, and stop the attention at the
          diagonal. Compute gate and up in one kernel, so that only their product is stored.

advice:
  faint: The mean square of a row was about as small as the epsilon. Is it 1e-5 in both norms, and
    inside the square root?
  zeros: Every input was 0. Is the epsilon added before the square root?

hints:
  - Write kernels for the norm, a matrix product, RoPE, attention and SwiGLU. Call them in order,
    with scratch arrays between them.
  - Each matrix has a row for each output, so an output is the dot product of two rows. W_q, W_k and
    W_v follow each other, so one product of 768 outputs gives all three.
  - RoPE pairs column c of a head with column c + 32, and it does not apply to V. Query head h uses
    key and value head h / 4. Each residual adds the value from before the norm.
