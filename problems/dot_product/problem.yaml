format: 1
title: Dot product
signature: void solve(const float* A, const float* B, float* result, int N)

sizes:
  N: [1, 2**25]
arrays:
  A: {role: in, shape: [N], range: [-1000, 1000], integers: 1}
  B: {role: in, shape: [N], range: [-1000, 1000], integers: 1}
  result: {role: out, shape: [1], starts: zero}
patterns: [uniform, integers, wide, negative, spike_first, spike_last, tiny]
long_pattern: integers

example:
  given: {N: 3, A: [1, 2, 3], B: [4, -5, 0.5]}
  expect: {result: [-4.5]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Use the whole GPU, with one block for every 256 elements. Let each block call atomicAdd
          once, not once per product.
    - name: streaming
      ratio: 0.55
      witness: streaming.cu
      hints:
        - Each block runs a whole tree for only 256 products. Which additions need no barrier at
          all?
        - First let each thread add up a few dozen products, blockDim.x apart. Then combine the
          threads' sums with __shfl_down_sync.
        - Test once whether the block's whole part is inside the arrays. If it is, use a loop of
          fixed length with no bounds checks, so that many loads are in progress at once.

advice:
  spike_last: The last product was far larger than the rest. Is it part of your sum?

hints:
  - This is a reduction whose terms are products. Do the products ever need to be in global memory?
  - Each thread puts A[i] * B[i] in shared memory, or zero if it is past the end. Sum those as a
    tree, with a barrier after each step, and let one thread call atomicAdd.
