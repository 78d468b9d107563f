format: 1
title: Reduction
signature: void solve(const float* input, float* output, int N)

sizes:
  N: [1, 2**26]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [1], starts: zero}
long_pattern: integers

example:
  given: {N: 5, input: [1, 2, 3, 4, -2.5]}
  expect: {output: [7.5]}

speed:
  timed: {N: 2**26}
  modelled: {N: 2**21}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Count your atomics and your blocks. One atomic per element makes the additions run one at
          a time. A single block leaves most of the GPU idle.
        - Launch one block for every 256 elements. Add them as a tree in shared memory, and call
          atomicAdd once per block.
    - name: add_on_load
      ratio: 0.65
      witness: add_on_load.cu
      hints:
        - Half of the threads only load a value, and never add. How could the same tree cover more
          elements?
        - Let each thread add two or more elements before it writes to shared memory, and launch
          fewer blocks. Take those elements blockDim.x apart, so that neighbouring threads still
          read neighbouring addresses.
    - name: streaming
      ratio: 0.26
      witness: streaming.cu
      hints:
        - The tree of additions still costs more than the loads. Let each thread add up a few dozen
          elements in a register.
        - Load four floats at a time as a float4, whose address must be a multiple of 16 bytes. Only
          the last block needs bounds checks, so give it a separate plain loop.
        - Add up each warp with __shfl_down_sync, at offsets 16, 8, 4, 2 and 1. Lane 0 writes the
          warp's sum to shared memory. After one barrier, the first warp adds up those sums.

advice:
  spike_last: The last element was far larger than the rest. Is it part of your sum?

hints:
  - Threads that all add to one address must wait for each other. Could each block first add up its
    own part?
  - Declare a __shared__ array with one float per thread. Each thread stores its element there, or
    zero if it is past the end. Do not return early, because every thread must reach every barrier.
  - Use 256 threads per block. Call __syncthreads() after the load. Then, for half = 128, 64 and so
    on down to 1, each thread t < half adds slot t + half to slot t, and all threads call
    __syncthreads(). Thread 0 adds slot 0 to the output with atomicAdd.
