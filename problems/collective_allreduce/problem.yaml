format: 1
title: All-reduce with NCCL
signature: void solve(float* grad0, float* grad1, float* grad2, float* grad3, int N)
gpus: 4
links: nccl
techniques: [collectives]

sizes:
  N: [1, 2**20]
arrays:
  grad0: {role: inout, shape: [N], range: [-1000, 1000]}
  grad1: {role: inout, shape: [N], range: [-1000, 1000], gpu: 1}
  grad2: {role: inout, shape: [N], range: [-1000, 1000], gpu: 2}
  grad3: {role: inout, shape: [N], range: [-1000, 1000], gpu: 3}
patterns: [uniform, integers, wide]

example:
  given: {N: 2, grad0: [1, -1], grad1: [2, 0], grad2: [3, 5], grad3: [4, 0.5]}
  expect: {grad0: [10, 4.5], grad1: [10, 4.5], grad2: [10, 4.5], grad3: [10, 4.5]}

hints:
  - ncclCommInitAll(comms, 4, gpus) makes one communicator for each rank. Rank r is on the GPU
    gpus[r]. Its buffer and its stream must be on that GPU too.
  - Call ncclAllReduce once for each rank, with the same pointer as its input and its output. The
    count is in elements, and not in bytes.
  - One thread makes all four calls, so put them between ncclGroupStart and ncclGroupEnd. Wait for
    the streams only after ncclGroupEnd, and then destroy the streams and the communicators.
