format: 1
title: Histogram equalisation
signature: void solve(const unsigned char* input, unsigned char* output, int N)

sizes:
  N: [1, 2**26]
arrays:
  input: {role: in, shape: [N], range: [0, 255]}
  output: {role: out, shape: [N]}
patterns: [dark, low_contrast, uniform, constant, one_bright, ramp]

example:
  given: {N: 8, input: [50, 52, 50, 60, 52, 52, 90, 60]}
  expect: {output: [0, 128, 0, 213, 128, 128, 255, 213]}

speed:
  timed: {N: 2**26}
  modelled: {N: 2**21}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Compute the new value of each of the 256 levels once, and store it in a table. Give both
          the count and the lookup a thread for each pixel.
    - name: private_bins
      ratio: 0.17
      witness: private_bins.cu
      hints:
        - Which of your kernels takes most of the time? All of its atomics go to the same 1 KiB.
        - Let each block count many pixels into 256 bins in shared memory, and then add its bins to
          the global ones.
    - name: wide_loads
      ratio: 0.015
      witness: wide_loads.cu
      hints:
        - A warp that loads one byte for each lane gets only 32 bytes. How many could it get?
        - In both passes, load 16 pixels at once as a uint4, and take the bytes apart with shifts.
          Keep the table in shared memory, and store a uint4. Handle the last few pixels one by one.

advice:
  constant: Every pixel had the same level. The divisor is then 0, and the image stays as it is.
  low_contrast: Level 0 did not occur. darkest is the count of the lowest level that does occur.
  one_bright: One pixel differed from all the others. Is every pixel counted, the last one too?

hints:
  - Use three kernels. The first counts the levels, the second turns the counts into a table of 256
    new levels, and the third looks up each pixel.
  - The counts must start at zero, and cudaMalloc does not clear memory. One block of 256 threads
    can scan them in shared memory.
  - The lowest level that occurs is the one whose count is not 0 and equals its cdf. Use long long
    for the formula, because 255 * N does not fit in an int.
