format: 1
title: Matrix multiplication
signature: void solve(const float* A, const float* B, float* C, int M, int N, int K)

sizes:
  M: [1, 8192]
  N: [1, 8192]
  K: [1, 8192]
constraints: [M * N * K <= 2**36]
work: M * N * K
simulated_work: 5_000_000
arrays:
  # Integers of 12 bits keep a float32 sum exact, but do not fit in half or TF32.
  A: {role: in, shape: [M, N], range: [-4096, 4096], integers: 4095}
  B: {role: in, shape: [N, K], range: [-4096, 4096], integers: 1}
  C: {role: out, shape: [M, K]}
patterns: [uniform, integers, wide, ramp, spike_last, tiny]
long_pattern: integers
cases:
  - {M: 256, N: 64, K: 256, pattern: integers}
  - {M: 259, N: 21, K: 263, pattern: uniform}

example:
  given: {M: 2, N: 3, K: 2, A: [[1, 2, 3], [4, 5, 6]], B: [[1, 0], [0, 1], [2, -1]]}
  expect: {C: [[7, -1], [16, -1]]}

speed:
  timed: {M: 2048, N: 2048, K: 2048}
  modelled: {M: 512, N: 256, K: 256}
  tiers:
    - {name: pass, ratio: 2, witness: baseline.cu}
    - {name: shared_tiles, ratio: 0.75, witness: shared_tiles.cu, techniques: [shared_memory]}
    - {name: thread_tiles, ratio: 0.4, witness: thread_tiles.cu}
    - {name: warp_tiles, ratio: 0.16, witness: warp_tiles.cu}

hints:
  - Give each element of C a thread. Be careful with the names. N is the dimension that A and B
    share. Let threadIdx.x run along a row of C.
  - The threads of a block read the same rows of A and columns of B. Load a tile of each into shared
    memory, with zeros past the edges. Put a barrier before and after the loop that uses the tiles.
  - The loads from shared memory are then the limit. Let each thread keep an 8 x 8 patch of C in
    registers, so that 16 loads supply 64 multiplications.
