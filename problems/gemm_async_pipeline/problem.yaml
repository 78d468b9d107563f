format: 1
title: GEMM with asynchronous copies
signature: void solve(const float* A, const float* B, float* C, int M, int N, int K)

sizes:
  M: [1, 2048]
  N: {range: [4, 2048], step: 4}
  K: {range: [4, 4096], step: 4}
constraints: [M * N * K <= 2**32]
work: M * N * K
simulated_work: 2_000_000
arrays:
  # Integers of 12 bits keep a float32 sum exact, but do not fit in half or TF32.
  A: {role: in, shape: [M, K], range: [-4096, 4096], integers: 4095}
  B: {role: in, shape: [K, N], range: [-2, 2], integers: 1}
  C: {role: out, shape: [M, N]}
patterns: [uniform, integers, ramp]
long_pattern: integers
cases:
  - {M: 67, N: 132, K: 100, pattern: uniform}
  - {M: 64, N: 128, K: 16, pattern: integers}
  - {M: 9, N: 12, K: 1000, pattern: integers}

example:
  given:
    M: 2
    N: 4
    K: 4
    A: [[1, 2, 0, 0], [0, 0, 3, -1]]
    B: [[1, 0, 2, 0], [0, 1, 1, 0], [1, 1, 0, 0], [0, 2, 0, 1]]
  expect: {C: [[1, 2, 4, 0], [3, 1, 0, -1]]}

speed:
  timed: {M: 1024, N: 1024, K: 4096}
  modelled: {M: 128, N: 256, K: 512}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Let threadIdx.x pick the column of C. Then a warp reads neighbouring elements of B.
    - name: thread_tiles
      ratio: 0.5
      witness: thread_tiles.cu
      hints:
        - As in matrix multiplication, load tiles into shared memory, and keep a patch of C in each
          thread's registers.
        - N and K are multiples of 4, so every row can be moved as float4 values. Keep the tile of A
          in its own layout, and read four values of K from it at a time.
    - name: double_buffered
      ratio: 0.22
      witness: double_buffered.cu
      techniques: [async_copy]
      hints:
        - Declare two sets of tiles. Start the copies for the next step before you multiply the
          tiles of this one.
        - Include cuda_pipeline.h. Copy each float4 with __pipeline_memcpy_async, and then call
          __pipeline_commit. Past the edges, store zeros in the ordinary way.
        - Fetch the first tiles before the loop. In each step, call __pipeline_wait_prior(0), then
          __syncthreads(), then fetch into the other buffer, and then multiply.

hints:
  - Start with a thread for each element of C. Here K is the shared dimension.
  - With shared tiles, store zeros past the edges, so that the last tile needs no special case.
  - __pipeline_wait_prior waits only for the calling thread's copies. Put a barrier after it, before
    any thread reads what another one copied.
