format: 1
title: Grouped-query attention
signature: void solve(const float* Q, const float* K, const float* V, float* output, int num_q_heads, int num_kv_heads, int seq_len, int head_dim)

sizes:
  num_kv_heads: [1, 64]
  num_q_heads: {range: [num_kv_heads, 64], step: num_kv_heads}
  seq_len: [1, 4096]
  head_dim: {range: [8, 256], step: 8}
constraints:
  - num_q_heads * seq_len * seq_len <= 2**24
  - num_q_heads * seq_len * seq_len * head_dim <= 2**31
work: num_q_heads * seq_len * (seq_len * (head_dim + 8) + 128)
simulated_work: 3_000_000
arrays:
  Q: {role: in, shape: [num_q_heads, seq_len, head_dim], range: [-10, 10]}
  K: {role: in, shape: [num_kv_heads, seq_len, head_dim], range: [-10, 10]}
  V: {role: in, shape: [num_kv_heads, seq_len, head_dim], range: [-10, 10]}
  output: {role: out, shape: [num_q_heads, seq_len, head_dim], starts: zero}
patterns: [uniform, offset, opposed, wide, ramp]
cases:
  - {num_q_heads: 6, num_kv_heads: 2, seq_len: 5, head_dim: 8, pattern: uniform}
  - {num_q_heads: 6, num_kv_heads: 3, seq_len: 35, head_dim: 72, pattern: uniform}
  - {num_q_heads: 2, num_kv_heads: 1, seq_len: 67, head_dim: 256, pattern: uniform}
  - {num_q_heads: 32, num_kv_heads: 8, seq_len: 3, head_dim: 128, pattern: uniform}
  - {num_q_heads: 2, num_kv_heads: 1, seq_len: 260, head_dim: 8, pattern: ramp}

example:
  given:
    num_q_heads: 2
    num_kv_heads: 1
    seq_len: 2
    head_dim: 8
    Q:
      - [[1, 1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0]]
      - [[0, 0, 1, 1, 0, 0, 0, 0], [0, 0, 2, 2, 0, 0, 0, 0]]
    K: [[[1, 1, 0, 0, 0, 0, 0, 0], [0, 0, 1, 1, 0, 0, 0, 0]]]
    V: [[[1, 0, 2, 0, 0, 0, 0, 0], [0, 1, 2, 0, 0, 0, 0, 0]]]
  expect:
    output:
      - [[0.6698, 0.3302, 2, 0, 0, 0, 0, 0], [0.5, 0.5, 2, 0, 0, 0, 0, 0]]
      - [[0.3302, 0.6698, 2, 0, 0, 0, 0, 0], [0.1956, 0.8044, 2, 0, 0, 0, 0, 0]]

speed:
  timed: {num_q_heads: 32, num_kv_heads: 8, seq_len: 512, head_dim: 128}
  modelled: {num_q_heads: 4, num_kv_heads: 1, seq_len: 256, head_dim: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Put all the heads in one grid, and compute each score only once.
    - name: tiled
      ratio: 0.18
      witness: tiled.cu
      hints:
        - How many queries read the same keys and values? Let one block take many of them.
        - The query heads of a group follow each other in memory, so they form one tall matrix. Use
          the register tiles of flash_attention on that matrix and the group's keys and values.

advice:
  offset: The scores were in the hundreds. Is each row's maximum subtracted before expf?
  opposed: Every score was far below zero. Does your maximum start at 0, or include a padding score
    of 0?
  ramp: The scores kept changing. When the maximum rises, is everything summed so far rescaled?

hints:
  - Query head h uses key and value head h / (num_q_heads / num_kv_heads). You do not need to copy K
    or V.
  - Q and output are indexed with the query head, and K and V with the shared head. Each head is
    seq_len * head_dim consecutive floats.
  - Give each pair of a position and a query head one block. Put its scores in shared memory, take
    their softmax, and let each thread sum some columns of the output.
