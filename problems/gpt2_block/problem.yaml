format: 1
title: GPT-2 block
signature: void solve(const float* x, float* output, const float* weights, int seq_len)

sizes:
  seq_len: [1, 512]
work: (seq_len + 4) * 7_087_872 + 1536 * seq_len * seq_len
simulated_work: 50_000_000  # three tokens
arrays:
  x: {role: in, shape: [seq_len, 768], range: [-1, 1]}
  weights: {role: in, shape: [7_087_872], range: [-0.1, 1.2], pattern: zeros}  # see prepare
  output: {role: out, shape: [seq_len, 768]}
patterns: [uniform, faint, zeros]
cases:
  - {seq_len: 17}
  - {seq_len: 67}

example:
  sizes: {seq_len: 2}

speed:
  timed: {seq_len: 512}
  modelled: {seq_len: 32}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each output of a matrix product its own thread, and let neighbouring threads take
          neighbouring columns. Compute each norm and each score only once.
    - name: tiled
      ratio: 0.28
      witness: tiled.cu
      hints:
        - The four matrix products and the attention take nearly all the time. Profile them first.
        - Write one product with register tiles, and give it an epilogue for the bias, the GELU and
          the residual. Use the tiles of flash_attention on the heads, in place.

advice:
  faint: The variance of a row was about as small as the epsilon. Is it 1e-5 in both norms, and
    inside the square root?
  zeros: Every input was 0, so the variance was 0. Is the epsilon added before the square root?

hints:
  - Write three kernels, for layer norm, for a matrix product with a bias, and for attention. Call
    them in order, with scratch arrays between them.
  - A row of qkv holds 768 columns each of queries, keys and values.
    So head h has its query at column
    64 * h, its key 768 further on, and its value 1536 further on. Its rows are 2304 apart.
  - Each residual adds the value from before the norm. There is no causal mask, and GELU is the form
    with tanh, not the one with erf.
