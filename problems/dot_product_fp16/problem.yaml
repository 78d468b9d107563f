format: 1
title: Dot product in half precision
signature: void solve(const half* A, const half* B, half* result, int N)

sizes:
  N: [1, 2**26]
arrays:
  A: {role: in, shape: [N], range: [-4, 4]}
  B: {role: in, shape: [N], range: [-4, 4]}
  result: {role: out, shape: [1], starts: zero}
patterns: [uniform, signs, cancelling, wide, spike_last]
long_pattern: signs
cases:
  - {N: 4099, pattern: cancelling}
  - {N: 20_001, pattern: cancelling}

example:
  given: {N: 3, A: [1.5, -2, 4], B: [2, 0.25, 3]}
  expect: {result: [14.5]}

speed:
  timed: {N: 2**26}
  modelled: {N: 2**21}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Atomic additions to one address happen one at a time. Add up each block's products in
          shared memory, and let one thread add that sum to the float total.
    - name: streaming
      ratio: 0.5
      witness: packed_loads.cu
      hints:
        - A warp that loads one half for each lane asks for only 64 bytes. How can a thread keep
          more bytes on their way?
        - Load 16 bytes at a time, which is four half2 values. __half22float2 turns each into two
          floats.
        - Let each thread sum several such groups in a float register. Add the last N % 8 products
          one at a time.

advice:
  cancelling: The partial sums were large, and the total was small. Is every partial sum a float,
    including the one that the blocks add to?

hints:
  - Half has only 11 significant bits. What does 2048 + 1 give in half? Convert with __half2float,
    and keep every sum in float.
  - The blocks cannot add to result[0], because that would round after each addition. They need a
    float in device memory, set to zero.
  - Reduce each block's products in shared memory, and add them to that float with atomicAdd. A
    second launch of one thread stores __float2half of it.
