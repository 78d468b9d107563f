format: 1
title: Flash attention on tensor cores
signature: void solve(const half* Q, const half* K, const half* V, half* output, int H, int N, int d)

sizes:
  H: [1, 32]
  N: [1, 4096]
  d: {range: [8, 64], step: 8}
constraints: [H * N * N <= 2**27]
work: H * (N * N * (d + 8) + 2**13)  # a head costs a whole tile, however short it is
simulated_work: 3_000_000
memory_cap: 2**16 + 16 * H * N * (d + 2)
arrays:
  Q: {role: in, shape: [H, N, d], range: [-8, 8]}
  K: {role: in, shape: [H, N, d], range: [-8, 8]}
  V: {role: in, shape: [H, N, d], range: [-8, 8]}
  output: {role: out, shape: [H, N, d]}
patterns: [uniform, offset, opposed, wide, ramp, spike_last]
cases:
  - {H: 2, N: 131, d: 64, pattern: uniform}
  - {H: 1, N: 400, d: 8, pattern: wide}
  - {H: 1, N: 300, d: 24, pattern: ramp}
  - {H: 1, N: 67, d: 16, pattern: opposed}

example:
  given:
    H: 1
    N: 2
    d: 8
    Q: [[[2, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0]]]
    K: [[[0, 1, 0, 0, 0, 0, 0, 0], [2, 0, 0, 0, 0, 0, 0, 0]]]
    V: [[[0, 1, 2, -2, 0, 0, 0, 0], [1, 0, 2, 4, 0, 0, 0, 0]]]
  expect: {output: [[[0.8044, 0.1956, 2, 2.827, 0, 0, 0, 0], [0.5, 0.5, 2, 1, 0, 0, 0, 0]]]}

speed:
  timed: {H: 32, N: 2048, d: 64}
  modelled: {H: 1, N: 512, d: 64}
  tiers:
    - name: pass
      ratio: 3
      witness: baseline.cu
      hints:
        - Give each query a thread, and keep the query and its sums in registers. Let the block
          share tiles of keys and values, which it converts to float once.
        - An array stays in registers only if its loops are unrolled. Pad the rows with zeros, and
          always loop up to 64.
    - name: tensor_cores
      ratio: 0.45
      witness: tensor_cores.cu
      techniques: [tensor_cores]
      hints:
        - Give a warp 16 queries, and let the block share tiles of 64 keys and values. Pad the rows
          with zeros to 64 columns. The keys are a col_major right-hand operand, and the values a
          row_major one.
        - Store the scores to shared memory, and let two lanes take each row. They write the weights
          back as half. Store the product with the values too, and add it to their rescaled sums.
    - name: in_registers
      ratio: 0.105
      witness: in_registers.cu
      techniques: [tensor_cores]
      hints:
        - With mma.sync.m16n8k16 you know which lane holds which score. A row lies in four
          neighbouring lanes, so two shuffles find its maximum.
        - Two neighbouring 16 x 8 pieces of scores, packed to half2, are exactly the left operand of
          the next mma. Load K with ldmatrix, and V with ldmatrix.trans.
        - Give a warp 32 queries, so that it uses each loaded fragment twice. Fetch the next tiles
          with cp.async. Fold the scale and log2(e) into one multiply-add before a base-2
          exponential.

advice:
  offset: The scores were large. Is the maximum subtracted before the exponential? A half overflows
    above 65504.
  opposed: Every score was far below zero. Does your maximum start at 0, or include a padding score
    of 0?
  ramp: The scores kept changing. When the maximum rises, is everything summed so far rescaled?

hints:
  - Start from flash_attention. Convert with __half2float, compute in float, and round to half once
    at the end.
  - For each query, keep the largest score so far, the total of the weights, and the weighted sum of
    the values. When the largest score rises from old to new, multiply both by exp(old - new).
  - If you pad a tile of keys with zeros, their scores are 0 and would get a weight. Give the keys
    past the end a score of -INFINITY.
