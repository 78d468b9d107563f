format: 1
title: GEMM on Hopper
signature: void solve(const __nv_bfloat16* A, const __nv_bfloat16* B, __nv_bfloat16* C, int M, int N, int K)
architecture: sm_90a

sizes:
  M: [1, 4096]
  N: {range: [8, 4096], step: 8}
  K: {range: [8, 4096], step: 8}
work: M * N * K
simulated_work: 3_000_000
arrays:
  A: {role: in, shape: [M, K], range: [-2, 2]}
  B: {role: in, shape: [N, K], range: [-2, 2]}
  C: {role: out, shape: [M, N]}
patterns: [uniform, integers, offset, ramp]
long_pattern: integers
cases:
  - {M: 5, N: 8, K: 4096, pattern: offset}
  - {M: 130, N: 264, K: 72, pattern: integers}
  - {M: 19, N: 72, K: 456, pattern: integers}
  - {M: 2900, N: 3000, K: 328, pattern: integers}

example:
  given:
    M: 2
    N: 8
    K: 8
    A: [[1, 2, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0.5, -1]]
    B:
      - [1, 0, 0, 0, 0, 0, 0, 0]
      - [1, 1, 0, 0, 0, 0, 0, 0]
      - [1, 1, 1, 0, 0, 0, 0, 0]
      - [1, 1, 1, 1, 0, 0, 0, 0]
      - [1, 1, 1, 1, 1, 0, 0, 0]
      - [1, 1, 1, 1, 1, 1, 0, 0]
      - [1, 1, 1, 1, 1, 1, 1, 0]
      - [1, 1, 1, 1, 1, 1, 1, 1]
  expect: {C: [[1, 3, 3, 3, 3, 3, 3, 3], [0, 0, 0, 0, 0, 0, 0.5, -0.5]]}

speed:
  timed: {M: 4096, N: 4096, K: 4096}
  modelled: {M: 256, N: 256, K: 512}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - If neighbouring threads read different rows of B, each load touches many cache lines. Load
          tiles of A and B along their rows into shared memory, and multiply from there.
    - name: wgmma
      ratio: 0.045
      witness: wgmma.cu
      hints:
        - Make a tensor map for A and one for B on the host, with boxes of 64 x 64 values and the
          128-byte swizzle. Pass each to the kernel as a const __grid_constant__ CUtensorMap.
        - One thread announces the bytes of both boxes with mbarrier.arrive.expect_tx, and starts
          two cp.async.bulk.tensor.2d copies. All threads wait with mbarrier.try_wait.parity. The
          parity changes in every step.
        - Align the tiles to 1024 bytes. A wgmma descriptor holds the address / 16 in its low 14
          bits, 64 from bit 32 on, and 1 from bit 62 on. Add 32 bytes to the address for each 16 of
          K. Put wgmma.fence before the products, and commit_group and wait_group after them.
    - name: warp_specialized
      ratio: 0.015
      witness: warp_specialized.cu
      hints:
        - Small tiles load too many bytes for each product. Give a block 128 x 256 results, and let
          two warpgroups each run wgmma with the shape m64n256k16.
        - Add a producer warp that only starts copies, into a ring of four stages. Each stage has a
          barrier that says it is full, and one that says it is empty. Wait with wait_group 1, and
          then release the stage of the step before.
        - Launch one block for each multiprocessor, and let it loop over tiles. Write the results to
          shared memory and let TMA store them. If ptxas says that it serialized your wgmma
          instructions, remove the cause that it names.

advice:
  offset: Every product was positive, so the sums grew large. Are they kept in float?

hints:
  - The task is that of gemm_bf16, so your solution to that problem also solves this one.
  - B is N x K, so an element of C is the dot product of a row of A and a row of B.
  - Convert with __bfloat162float, sum in a float, and round once with __float2bfloat16.
  - Use shared tiles as in matrix multiplication, with zeros past the edges. Load both tiles with
    threadIdx.x along K.
