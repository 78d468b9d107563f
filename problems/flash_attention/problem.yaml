format: 1
title: Flash attention
signature: void solve(const float* Q, const float* K, const float* V, float* output, int H, int N, int d)

sizes:
  H: [1, 64]
  N: [1, 4096]
  d: [1, 64]
constraints: [H * N * N <= 2**25]
work: H * N * N * (d + 8)
simulated_work: 1_500_000
memory_cap: 2**16 + 16 * H * N * (d + 2)
arrays:
  Q: {role: in, shape: [H, N, d], range: [-10, 10]}
  K: {role: in, shape: [H, N, d], range: [-10, 10]}
  V: {role: in, shape: [H, N, d], range: [-10, 10]}
  output: {role: out, shape: [H, N, d]}
patterns: [uniform, offset, opposed, wide, ramp, spike_last]
cases:
  - {H: 2, N: 67, d: 64, pattern: uniform}
  - {H: 1, N: 300, d: 8, pattern: ramp}

example:
  given:
    H: 1
    N: 2
    d: 4
    Q: [[[2, 0, 0, 0], [0, 0, 0, 0]]]
    K: [[[0, 1, 0, 0], [1, 0, 0, 0]]]
    V: [[[0, 1, 2, -2], [1, 0, 2, 4]]]
  expect: {output: [[[0.7311, 0.2689, 2, 2.386], [0.5, 0.5, 2, 1]]]}

speed:
  timed: {H: 32, N: 1024, d: 64}
  modelled: {H: 2, N: 128, d: 64}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - If each output has its own thread and computes its own scores, every score is computed d
          times. Give each query a block, whose threads share the scores through shared memory.
    - name: shared_keys
      ratio: 0.3
      witness: shared_keys.cu
      techniques: [shared_memory]
      hints:
        - Each query's block reads all of K and V, and neighbouring threads read different rows of
          K. What could several queries share?
        - Give each query a warp, and each block about eight queries. The block copies 32 keys and
          their values to shared memory, along the rows. Pad each row of keys with one float, to
          avoid bank conflicts.
        - Lane l scores key l, and shuffles find the largest score. Each lane computes only its own
          weight, and passes it to the others with __shfl_sync. Lane l sums the output's columns l
          and l + 32.
    - name: register_tiles
      ratio: 0.065
      witness: register_tiles.cu
      hints:
        - Each multiply-add still needs one or two reads of shared memory. How did
          matrix_multiplication reduce that?
        - Let a block take a tile of 64 queries, and load tiles of 64 keys and values into shared
          memory. Both steps are then small matrix products, with a 4 x 4 patch of scores and a 4 x
          4 patch of outputs in each thread's registers.
        - Keep the 16 threads that share a query in one warp, so that shuffles can find its largest
          score. Pass the weights to the second product through shared memory, where they can
          replace the keys. Read the tiles with float4, and check for bank conflicts.

advice:
  offset: The scores were in the hundreds. Is the maximum subtracted before expf?
  opposed: Every score was far below zero. Does your maximum start at 0, or include a padding score
    of 0?
  ramp: The scores kept changing. When the maximum rises, is everything summed so far rescaled?

hints:
  - Process the keys in chunks. For each query, keep three things. They are the largest score so
    far, the total of the weights exp(score - largest), and the weighted sum of the values. Divide
    once, at the end.
  - When a chunk raises the largest score from old to new, multiply the total and the sum by
    exp(old - new). Start the largest score at -INFINITY, and the other two at 0. Leave out keys
    past the end, or give them a score of -INFINITY.
  - Give each query of each head a block of 64 threads. Thread t scores key t of the chunk, and
    writes that to shared memory. After a barrier, each thread t < d goes through the chunk's
    scores, and updates column t of the sum. A second barrier must come before the next chunk.
