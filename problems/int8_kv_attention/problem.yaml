format: 1
title: Attention over an int8 cache
signature: void solve(const float* Q, const int8_t* K_int8, const int8_t* V_int8, const float* k_scale, const float* v_scale, float* output, int num_heads, int seq_len, int head_dim)

sizes:
  num_heads: [1, 64]
  seq_len: [1, 2**15]
  head_dim: {range: [8, 256], step: 8}
constraints: [num_heads * seq_len * head_dim <= 2**26]
work: num_heads * (seq_len + 16) * head_dim
simulated_work: 2**19
arrays:
  Q: {role: in, shape: [num_heads, head_dim], range: [-4, 4]}
  K_int8: {role: in, shape: [num_heads, seq_len, head_dim], range: [-128, 127]}
  V_int8: {role: in, shape: [num_heads, seq_len, head_dim], range: [-128, 127]}
  k_scale: {role: in, shape: [num_heads, seq_len], range: [0.005, 0.1]}
  v_scale: {role: in, shape: [num_heads, seq_len], range: [0.005, 0.1]}
  output: {role: out, shape: [num_heads, head_dim]}
patterns: [uniform, needles, offset, opposed, ramp]
long_pattern: needles
cases:
  - {num_heads: 2, seq_len: 600, head_dim: 128, pattern: needles}
  - {num_heads: 2, seq_len: 70, head_dim: 256, pattern: uniform}
  - {num_heads: 3, seq_len: 1100, head_dim: 8, pattern: opposed}

example:
  given:
    num_heads: 1
    seq_len: 2
    head_dim: 8
    Q: [[1, 1, 0, 0, 0, 0, 0, 0]]
    K_int8: [[[10, 10, 0, 0, 0, 0, 0, 0], [100, -100, 0, 0, 0, 0, 0, 0]]]
    V_int8: [[[10, 0, -20, 0, 0, 0, 0, 0], [0, 50, -100, 0, 0, 0, 0, 0]]]
    k_scale: [[0.1, 0.05]]
    v_scale: [[0.1, 0.02]]
  expect: {output: [[0.6698, 0.3302, -2, 0, 0, 0, 0, 0]]}

speed:
  timed: {num_heads: 32, seq_len: 2**14, head_dim: 128}
  modelled: {num_heads: 4, seq_len: 2**12, head_dim: 128}
  pattern: uniform
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each head at least a whole block, and compute each score only once.
    - name: split_keys
      ratio: 0.35
      witness: split_keys.cu
      hints:
        - With a block for each head, how many multiprocessors have work?
        - Split each head's tokens over many blocks, and merge the slices as in flash_decoding.
    - name: packed_loads
      ratio: 0.066
      witness: packed_loads.cu
      hints:
        - A load of one byte costs as many instructions as a load of eight. Every row starts at a
          multiple of 8 bytes.
        - Let a group of lanes read one row, with 8 bytes for each lane, and unpack them in
          registers. Load several rows before you use the first.

advice:
  needles: A few tokens held most of the weight, among them the first and the last. Is every token
    included?
  offset: The scores were in the hundreds. Is the maximum subtracted before expf?
  opposed: Every score was far below zero. Does your maximum start at 0, or include a padding score
    of 0?
  ramp: The scores kept changing. When the maximum rises, is everything summed so far rescaled?

hints:
  - Each token of each head has its own two scales, at index h * seq_len + t. The bytes are signed.
  - A scale is the same for a whole row. So multiply the finished dot product by k_scale, and the
    finished weight by v_scale. v_scale must not be part of the softmax's total.
  - Give each head a block. Write its scores to scratch memory, take their softmax, and let each
    thread sum some columns of the output.
