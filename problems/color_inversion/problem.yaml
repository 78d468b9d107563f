format: 1
title: Colour inversion
signature: void solve(unsigned char* image, int width, int height)

sizes:
  width: [1, 8192]
  height: [1, 5120]
untimed: [width <= 4096]  # as on LeetGPU
flat_tensors: true  # as on LeetGPU
arrays:
  image: {role: inout, shape: [height, width, 4], range: [0, 255]}
work: width * height
patterns: [noise, wide, ramp, negative, offset]
cases:
  - {width: 301, height: 263, pattern: noise}  # above 65,536 pixels

example:
  given: {width: 2, height: 1, image: [[[255, 0, 100, 255], [10, 20, 30, 40]]]}
  expect: {image: [[[0, 255, 155, 255], [245, 235, 225, 40]]]}

speed:
  timed: {width: 8192, height: 5120}
  modelled: {width: 8192, height: 128}
  tiers:
    - name: pass
      ratio: 2.5
      witness: baseline.cu
      hints:
        - Does the number of blocks grow with the image? Give each pixel a thread, with neighbouring
          threads on neighbouring pixels of a row.
        - To use fewer instructions, read the pixel as one uchar4, change x, y and z, and write it
          back.

hints:
  - A pixel is four bytes, and only three of them change. At which byte does pixel p begin?
  - Give each of the width * height pixels a thread. Thread p changes bytes 4 * p, 4 * p + 1 and 4 *
    p + 2. Round the number of blocks up, and let the threads past the last pixel do nothing.
