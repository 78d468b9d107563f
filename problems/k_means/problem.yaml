format: 1
title: k-means clustering
signature: void solve(const float* data_x, const float* data_y, int* labels, float* initial_centroid_x, float* initial_centroid_y, float* final_centroid_x, float* final_centroid_y, int sample_size, int k, int max_iterations)

sizes:
  sample_size: [1, 1_000_000]
  k: [1, 1000]
  max_iterations: [1, 30]
constraints:
  - sample_size * k * max_iterations <= 2**27
  - sample_size * max_iterations <= 2**23
work: sample_size * (k + 8) * max_iterations
simulated_work: 2**22
arrays:
  data_x: {role: in, shape: [sample_size], range: [-1000, 1000]}
  data_y: {role: in, shape: [sample_size], range: [-1000, 1000]}
  labels: {role: out, shape: [sample_size]}
  initial_centroid_x: {role: in, shape: [k], range: [-1000, 1000]}
  initial_centroid_y: {role: in, shape: [k], range: [-1000, 1000]}
  final_centroid_x: {role: out, shape: [k]}
  final_centroid_y: {role: out, shape: [k]}
patterns: [uniform, wide, bad_start, twins]
cases:
  - {sample_size: 1000, k: 12, max_iterations: 2, pattern: bad_start}
  - {sample_size: 1000, k: 12, max_iterations: 9, pattern: bad_start}
  - {sample_size: 1000, k: 24, max_iterations: 30, pattern: bad_start}
  - {sample_size: 2000, k: 1000, max_iterations: 2, pattern: wide}

example:
  given:
    sample_size: 4
    k: 3
    max_iterations: 2
    data_x: [0, 2, 9, 10]
    data_y: [1, 3, 1, 2]
    initial_centroid_x: [0, 2, -9]
    initial_centroid_y: [1, 2, 5]
  expect: {labels: [0, 0, 1, 1], final_centroid_x: [1, 9.5, -9], final_centroid_y: [2, 1.5, 5]}

speed:
  timed: {sample_size: 1_000_000, k: 16, max_iterations: 5}
  modelled: {sample_size: 125_000, k: 16, max_iterations: 5}
  pattern: thin_band
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each point a thread, both to choose its centroid and to add it to that cluster's
          sums. Keep the points and the labels on the GPU between iterations.
    - name: block_sums
      ratio: 0.17
      witness: block_sums.cu
      hints:
        - A million points add to only 48 numbers in global memory. Atomics on one address take
          turns, so most of the time is spent waiting.
        - As in histogram, give each block its own sums in shared memory. Add them to the global
          sums once, when the block has finished.
        - Let each block loop over a few thousand points, so that there are few such additions.
          Copy the centroids into shared memory too.

advice:
  wide: The points were far apart. A squared distance can be 8,000,000, so start your minimum above
    that.
  bad_start: The centroids started close together, so they kept moving for many iterations. Do you
    run exactly max_iterations, and clear the sums before each?
  twins: Two centroids started at the same place. The lower index takes the points, and a centroid
    with no points stays where it is.

hints:
  - Copy the initial centroids to the final ones, and work on those. Each iteration has two steps,
    and each step must be complete before the next starts. So let the host loop, and launch a
    kernel for each step.
  - In the first kernel, a thread finds the nearest centroid of one point and stores its label. It
    then adds x, y and 1 to that cluster's sums with atomicAdd.
  - In the second kernel, a thread divides the sums of one cluster by its count, unless the count
    is 0. The sums must be zero again before the next iteration.
