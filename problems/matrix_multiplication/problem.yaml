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
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Let threadIdx.x run along a row of C. If it picks the row, the lanes of a warp read A a
          whole row apart, and their loads do not coalesce.
    - name: shared_tiles
      ratio: 0.75
      witness: shared_tiles.cu
      techniques: [shared_memory]
      hints:
        - The threads of a block read the same rows of A and columns of B. How often does the block
          load each value?
        - Walk along N in steps of 32. In each step, load a 32 x 32 tile of A and one of B into
          shared memory, with zeros past the edges. Put a barrier before and after the loop that
          uses the tiles.
        - A thread outside C must not return early. It still loads its part of the tiles, and
          reaches the barriers. Check the bounds at the final store.
    - name: thread_tiles
      ratio: 0.4
      witness: thread_tiles.cu
      hints:
        - The loads from shared memory are now the limit, with two for each multiply-add. Which
          results need the same values?
        - Let each thread keep a patch of C in registers. With 4 x 4, 8 loads supply 16
          multiply-adds. With 8 x 8, 16 loads supply 64.
        - Try 16 x 16 threads for a 64 x 64 tile of C, with steps of 16 along N. Each thread then
          copies several elements of each tile. Give the loops over the patch constant bounds, so
          that it stays in registers.
    - name: warp_tiles
      ratio: 0.16
      witness: warp_tiles.cu
      hints:
        - Nearly every instruction must be a multiply-add. Use a 128 x 128 tile per block and a
          patch of 8 x 8 or more. Use a kernel with no bounds checks when the tiles divide the
          matrices exactly.
        - Load with float4, from global and from shared memory. For that, store A's tile transposed.
          Arrange a warp's lanes as a 4 x 8 grid over a compact part of C, so that many lanes read
          the same values.
        - Keep two sets of tiles in shared memory. Start loading the next tiles into registers,
          multiply the current ones, and then store the registers in the other set. A step then
          needs only one barrier.

hints:
  - Give each element of C a thread. Be careful with the names. N is the dimension that A and B
    share, and C has M rows and K columns.
  - Use a 2D grid, with x over the K columns and y over the M rows. A thread inside C adds up
    A[row * N + n] * B[n * K + col] over all n in a local variable, and stores that in C[row * K +
    col].
