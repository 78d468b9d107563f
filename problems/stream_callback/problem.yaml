format: 1
title: Host functions in a stream
signature: >-
  void solve(const float* input, float* scratch, float* output, int N, int chunk,
  void (*ready)(int), cudaStream_t stream)
harness: harness.py

sizes:
  N: [1, 2**20]
  chunk: [(N + 15) // 16, N]
arrays:
  input: {role: in, shape: [N], range: [-1000, 1000]}
  output: {role: out, shape: [N], memory: pinned}
patterns: [uniform, wide]

example:
  given: {N: 3, chunk: 2, input: [1, -2, 3]}
  expect: {output: [1, 4, 9]}

hints:
  - cudaLaunchHostFunc(stream, function, data) runs function(data) once the stream's earlier work is
    done. Which work must come before ready(k)?
  - 'For each chunk, queue three things in stream: a launch that writes to scratch, a
    cudaMemcpyAsync from there to output, and the host function. Do not forget a shorter last
    chunk.'
  - The function runs after solve has returned, so data must not point to a local variable of solve.
    Allocate a small struct with new for each chunk, and delete it in the function. It holds ready
    and k.
