format: 1
title: All-pairs shortest paths
signature: void solve(const float* dist, float* output, int N)

sizes:
  N: [1, 1024]
work: N * N * N
simulated_work: 8_000_000
flat_tensors: true  # as on LeetGPU
arrays:
  dist: {role: in, shape: [N, N], range: [-100, 200]}  # prepare adds the infinities
  output: {role: out, shape: [N, N]}
patterns: [uniform, sparse, chain, negative]
long_pattern: sparse
cases:
  - {N: 64, pattern: chain}
  - {N: 67, pattern: uniform}
  - {N: 100, pattern: negative}
  - {N: 128, pattern: chain}
  - {N: 131, pattern: chain}

example:
  given: {N: 3, dist: [[0, 2, 9], [8, 0, 1.5], [-1, 7, 0]]}
  expect: {output: [[0, 2, 3.5], [0.5, 0, 1.5], [-1, 1, 0]]}

speed:
  timed: {N: 1024}
  modelled: {N: 256}
  pattern: uniform
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Let threadIdx.x run along a row. Do not wait or copy between the launches.
    - name: blocked
      ratio: 0.3
      witness: blocked.cu
      hints:
        - Each launch reads the whole matrix for one addition per element. Can one launch do 32
          values of k?
        - For each tile on the diagonal, use three launches. Finish that tile first, then the other
          tiles in its row and column, and then all the rest.
        - In the third launch, the two tiles that a block reads do not change. So it needs no
          barrier between the values of k, and can keep its results in registers.

advice:
  sparse: Most edges were missing, and some vertices could not be reached. Those distances must stay
    infinite.
  chain: The graph was one long path through all vertices, in a random order. Is every k finished
    before the next begins?
  negative: Some edges had a negative weight. A distance may be zero or negative.

hints:
  - Copy dist to output. Then, for each k in turn, check for every pair whether the way through k is
    shorter.
  - All pairs must finish step k before any starts step k + 1. __syncthreads() does not reach other
    blocks, so put the loop over k on the host.
  - Row k and column k do not change in step k. If you store only when the new distance is shorter,
    you can work in place with no race. Infinity needs no special case.
