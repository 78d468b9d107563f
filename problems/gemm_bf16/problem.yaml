format: 1
title: GEMM in bfloat16
signature: void solve(const __nv_bfloat16* A, const __nv_bfloat16* B, __nv_bfloat16* C, int M, int N, int K)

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
  modelled: {M: 512, N: 256, K: 512}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - If neighbouring threads read different rows of B, each load touches many cache lines. Load
          tiles of A and B along their rows into shared memory, and multiply from there.
    - name: wmma
      ratio: 0.2
      witness: wmma.cu
      techniques: [tensor_cores]
      hints:
        - wmma takes __nv_bfloat16 fragments in the same way as half ones. A row of B is a column of
          the right-hand operand, so declare its fragments as col_major.
        - Fill the shared tiles with 16-byte loads, and pad each row by 8 values. Let each warp hold
          2 x 2 accumulator fragments, so that it uses every loaded fragment twice.
    - name: mma_pipeline
      ratio: 0.033
      witness: mma_pipeline.cu
      techniques: [tensor_cores]
      hints:
        - Count the bytes that a warp reads from shared memory for each product. A warp that holds
          64 x 64 sums reads half as many as one that holds 32 x 32.
        - Use mma.sync.m16n8k16 with ldmatrix.x4. Keep rows of 64 values, and store the 16-byte
          chunk c of row r at position c ^ (r % 8). Then the 8 rows of one matrix lie in different
          banks.
        - Keep three stages in shared memory, and fill them with cp.async two steps ahead. Load the
          next fragments before you multiply the present ones. A step then needs one barrier.

advice:
  offset: Every product was positive, so the sums grew large. Are they kept in float?

hints:
  - B is N x K, so an element of C is the dot product of a row of A and a row of B.
  - Convert with __bfloat162float, sum in a float, and round once with __float2bfloat16.
  - Use shared tiles as in matrix multiplication, with zeros past the edges. Load both tiles with
    threadIdx.x along K.
