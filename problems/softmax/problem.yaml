format: 1
title: Softmax
signature: void solve(const float* input, float* output, int N)

sizes:
  N: [1, 2**25]
untimed: [N <= 500_000]  # as on LeetGPU
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [N]}
patterns: [uniform, negative, offset, wide, constant, spike_first, spike_last, ramp, plateau]
long_pattern: plateau

example:
  given: {N: 3, input: [1, 2, 3]}
  expect: {output: [0.09003, 0.2447, 0.6652]}

speed:
  timed: {N: 2**25}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Every pass over the vector must use many blocks. Compute the maximum and the sum once,
          each with a tree in every block, and let the later kernels read them from device memory.
    - name: fused
      ratio: 0.65
      witness: fused.cu
      hints:
        - Count how often you read or write the whole vector. Do the exponentials have to be stored?
        - Compute expf(x - maximum) in the kernel that sums, and again in the kernel that writes the
          output. That leaves three reads and one write.
        - Launch about a thousand blocks. Let each thread loop over the vector in steps of the
          grid's size, and combine its elements in a register before the block's tree.
    - name: online
      ratio: 0.33
      witness: online.cu
      hints:
        - One pass can find both the maximum and the sum. If you have summed expf(x - m) and then
          find a larger maximum, how wrong is the sum?
        - When the running maximum rises from m to m', multiply the running sum by expf(m - m'). Two
          (maximum, sum) pairs merge by the same rule. Start from (-FLT_MAX, 0), because subtracting
          -INFINITY from -INFINITY gives NaN.
        - Let each thread load several float4 into registers, find their maximum, and then sum their
          exponentials. Merge the pairs within each block with shuffles, and the blocks' pairs in a
          small second kernel. Use float4 for the output too.

advice:
  negative: Every input was far below zero. Is the maximum subtracted, and does it start at 0?
  offset: Every input was far above zero. Is the maximum subtracted before expf?
  spike_first: One input was far above the rest. Is the maximum of all the inputs subtracted?
  spike_last: The last input was far above the rest. Does your maximum include every element?

hints:
  - expf overflows above 88 and reaches zero below -104. What can you subtract from every input
    without changing the answer?
  - Blocks cannot wait for each other inside a kernel, so launch several. Find the maximum, then the
    sum of expf(x - maximum), then divide.
  - There is no atomicMax for floats. Let each block write its maximum to a scratch array, and
    reduce that array in the same way until one value is left. Threads past the end use -FLT_MAX for
    a maximum, and 0 for a sum.
  - Memory from cudaMalloc does not start at zero. If you collect the sum with atomicAdd, clear it
    first with cudaMemset.
