format: 1
title: Group normalization
signature: void solve(const float* X, const float* gamma, const float* beta, float* Y, int N, int C, int H, int W, int G, float eps)

sizes:
  N: [1, 32]
  G: [1, 1024]
  C: {range: [G, 1024], step: G}
  H: [1, 128]
  W: [1, 128]
constraints:
  - N * C * H * W <= 2**24
  - C // G * H * W <= 2**18  # the bound on a longer float32 sum would refuse nothing
work: N * max(C * H * W, 128 * G)  # a small group may still get a whole block
scalars:
  eps: {choices: [1e-5]}
arrays:
  X: {role: in, shape: [N, C, H, W], range: [-100, 100]}
  gamma: {role: in, shape: [C], range: [0.1, 10], pattern: wide}
  beta: {role: in, shape: [C], range: [-10, 10], pattern: uniform}
  Y: {role: out, shape: [N, C, H, W]}
patterns: [uniform, shifted, ramp, spike_last, tiny, flat]
cases:
  - {N: 2, G: 3, C: 12, H: 5, W: 7, pattern: ramp}
  - {N: 3, G: 4, C: 24, H: 4, W: 6, pattern: shifted}
  - {N: 2, G: 2, C: 6, H: 37, W: 41, pattern: spike_last}
  - {N: 1, G: 2, C: 10, H: 127, W: 127, pattern: spike_last}
  - {N: 1, G: 1, C: 16, H: 128, W: 128, pattern: ramp}
  - {N: 4, G: 8, C: 32, H: 5, W: 5, pattern: flat}
  - {N: 2, G: 16, C: 32, H: 30, W: 30, pattern: flat}

example:
  given:
    {N: 1, G: 2, C: 4, H: 1, W: 2, eps: 1e-5, X: [1, 5, 5, 1, -7, -1, 1, 7], gamma: [1, 2, 5, 10],
     beta: [0, 1, 0, -1]}
  expect: {Y: [-1, 1, 3, -1, -7, -1, 1, 13]}

speed:
  timed: {N: 2, G: 32, C: 512, H: 128, W: 128}
  modelled: {N: 2, G: 32, C: 512, H: 8, W: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Compute the mean and the variance once for each group, with a whole block of threads on
          neighbouring elements.
    - name: split_groups
      ratio: 0.58
      witness: split_groups.cu
      hints:
        - How many blocks do you launch at the timed size, and how many multiprocessors has the GPU?
        - Cut each group into chunks of a few thousand elements, and give each chunk a block. The
          sum and the sum of squares of a group are the totals of those of its chunks.
        - Let a first kernel store two sums for each chunk. In a second kernel, each block adds up
          the sums of its group, and then normalizes its own chunk.

advice:
  shifted: The mean was not near zero. Do threads past the group's end add (0 - mean)^2 to the
    variance?
  ramp: Each channel had another mean. Do you take one mean over all the channels of a group?
  spike_last: The last input was far above the rest. Do both sums reach the end of the group?
  tiny: The variance was far below eps. Is eps added inside the square root?
  flat: Each group was constant and far from zero. Rounding can then make mean(x * x) - mean * mean
    negative. If you use that formula, clamp it with fmaxf(variance, 0.0f), or use a second pass.

hints:
  - Where in memory are the elements of one group of one image? They follow each other with no gaps.
  - Treat X as N * G rows of (C / G) * H * W elements, and normalize each row as in layer_norm.
  - Only the scale and the shift differ from layer_norm. Element i of group g belongs to channel
    g * (C / G) + i / (H * W), and takes that channel's gamma and beta.
