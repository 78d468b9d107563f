format: 1
title: Overlapping copies and kernels
signature: void solve(const float* input, float* output, int N)
harness: harness.py

sizes:
  N: [1, 2**22]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000], memory: pinned}
  output: {role: out, shape: [N], memory: pinned}
patterns: [uniform, wide]

example:
  given: {N: 3, input: [1, -2, 3]}
  expect: {output: [1, 4, 9]}

speed:
  timed: {N: 2**22}
  modelled: {N: 2**22}
  tiers:
    - name: pass
      ratio: 2.0
      witness: baseline.cu
      hints:
        - How many chunks do you use? Each one costs three calls, and a call can take longer than a
          small copy. Four to eight chunks are enough.
        - Allocate once, before the loop, and wait once, after it. input and output are page-locked
          already, so copy to and from them directly.
    - name: both_ways
      ratio: 0.85
      witness: three_stages.cu
      hints:
        - The copies take far longer than the kernels. Can your first copy out start before your
          last copy in has ended? judge profile shows a timeline of the streams.
        - Copies in the same stream cannot overlap, even in opposite directions. Queue each chunk's
          copy out right after its kernel, in a stream that does not hold the next chunk's copy in.
        - Give each chunk its own stream for all three steps. Or use one stream for each stage, and
          pass each chunk on with cudaEventRecord and cudaStreamWaitEvent.

hints:
  - Work in one stream runs in order. Only work in different streams can overlap.
  - Give each chunk a stream, and queue its copy in, its kernel and its copy out there. The stream
    is the fourth value between <<< and >>>. Wait once, at the end.
  - Allocate one device buffer for all N floats, and use four chunks of (N + 3) / 4. The last chunk
    may be shorter. For a small N, skip empty chunks, because a launch with no blocks is an error.
    At the end, destroy the streams and free the buffer.
