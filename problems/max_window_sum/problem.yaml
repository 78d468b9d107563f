format: 1
title: Largest window sum
signature: void solve(const int* input, int* output, int N, int window_size)

sizes:
  N: [1, 2**24]
  window_size: [1, "min(N, 50_000)"]
constraints: [(N - window_size + 1) * window_size <= 2**32]
untimed: [N <= 50_000]  # as on LeetGPU
work: (N - window_size + 1) * window_size + N
arrays:
  input: {role: in, shape: [N], range: [-10, 10]}
  output: {role: out, shape: [1], starts: zero}
patterns: [uniform, negative, constant, best_first, best_last]
cases:
  # A window cannot be longer than the input, so cases with long windows are listed here.
  - {N: 300, window_size: 44, pattern: best_last}
  - {N: 300, window_size: 45, pattern: best_last}
  - {N: 1000, window_size: 257, pattern: negative}
  - {N: 1030, window_size: 1030, pattern: negative}
  - {N: 2100, window_size: 1025, pattern: uniform}
  - {N: 2048, window_size: 1024, pattern: best_last}
  - {N: 4500, window_size: 4400, pattern: best_first}
  - {N: 5000, window_size: 100, pattern: negative}
  - {N: 20000, window_size: 33, pattern: best_last}
  - {N: 50000, window_size: 17, pattern: best_last}
  - {N: 50000, window_size: 50000, pattern: uniform}
  - {N: 50000, window_size: 49990, pattern: constant}
  - {N: 50000, window_size: 25000, pattern: uniform}
  - {N: 1100000, window_size: 3, pattern: best_last}
  - {N: 2**24, window_size: 4, pattern: best_last}

example:
  given: {N: 7, window_size: 3, input: [4, -6, 5, -1, 3, -8, 9]}
  expect: {output: [7]}

speed:
  timed: {N: 2**24, window_size: 256}
  modelled: {N: 2**17, window_size: 256}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - One thread that slides over the whole input leaves the GPU idle. Give each window a
          thread, so that a warp reads neighbouring elements.
    - name: prefix_sums
      ratio: 0.36
      witness: prefix_sums.cu
      hints:
        - Two neighbouring windows share all but two of their elements. Can a window's sum come from
          sums that you already have?
        - Let P[i] be the sum of the first i elements. The window that starts at i has the sum
          P[i + window_size] - P[i].
        - Scan the input into scratch space, as in prefix_sum. Then take the maximum of the
          differences, with several windows for each thread.

advice:
  negative: Every window had a negative sum. Does your maximum start at 0, in the output or in an
    idle thread?
  best_first: The first window was the best. Is it among those that you compare?
  best_last: The last window was the best. It starts at N - window_size, so there are
    N - window_size + 1 windows.

hints:
  - How many windows are there? What is the answer if every element is negative?
  - Let thread i add up the window that starts at i. A thread with no window must contribute
    INT_MIN, not 0.
  - Set output[0] to INT_MIN before the main kernel starts. Find each block's maximum in shared
    memory, and let one thread call atomicMax.
