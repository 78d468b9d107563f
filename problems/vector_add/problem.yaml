format: 1
title: Vector addition
signature: void solve(const float* A, const float* B, float* C, int N)

sizes:
  N: [1, 25_000_000]
arrays:
  A: {role: in, shape: [N], range: [-1000, 1000]}
  B: {role: in, shape: [N], range: [-1000, 1000]}
  C: {role: out, shape: [N]}
patterns: [uniform, integers, wide, ramp, tiny]

example:
  given: {N: 4, A: [1, 2, 3, 4], B: [10, 20, 30, 40]}
  expect: {C: [11, 22, 33, 44]}

speed:
  timed: {N: 25_000_000}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 1.75
      witness: baseline.cu
      hints:
        - How many blocks do you launch? A block runs on one multiprocessor, so a few blocks leave
          most of the GPU idle. Use blocks of about 256 threads, and let their number grow with the
          input.
        - Do neighbouring threads access neighbouring elements? If each thread takes a long run of
          elements, the accesses of a warp are not coalesced. Give each thread one element.

hints:
  - Give each element a thread of its own. Which element belongs to thread t of block b? How many
    blocks do you need if N is not a multiple of the block size?
  - The index is blockIdx.x * blockDim.x + threadIdx.x. Round the number of blocks up, and let the
    threads past N do nothing. For blocks of 256 threads, that is (N + 255) / 256 blocks.
