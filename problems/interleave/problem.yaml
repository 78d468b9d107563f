format: 1
title: Interleave two arrays
signature: void solve(const float* A, const float* B, float* output, int N)

sizes:
  N: [1, 25_000_000]
arrays:
  A: {role: in, shape: [N], range: [-1000, 1000]}
  B: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [2 * N]}
work: N
patterns: [uniform, integers, wide, tiny]

example:
  given: {N: 3, A: [1, 2, 3], B: [10, 20, 30]}
  expect: {output: [1, 10, 2, 20, 3, 30]}

speed:
  timed: {N: 25_000_000}
  modelled: {N: 2**20}
  tiers:
    - name: pass
      ratio: 2.25
      witness: baseline.cu
      hints:
        - How many blocks do you launch? A block runs on one multiprocessor, so a few blocks leave
          most of the GPU idle. Use blocks of about 256 threads, and let their number grow with the
          input.
        - Give neighbouring threads neighbouring pairs, and write both halves of a pair in the same
          kernel. With one kernel for A and one for B, every sector of the output is written twice.

hints:
  - Decide whether a thread handles one input pair or one output. The grid size and the bounds check
    must both match that choice.
  - Launch N threads, rounded up to whole blocks. Thread i writes A[i] to index 2 * i and B[i] to
    index 2 * i + 1. With a float2, that is one store.
