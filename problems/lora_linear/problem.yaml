format: 1
title: Linear layer with LoRA
signature: void solve(const float* x, const float* W, const float* A, const float* B, float* output,
  int batch, int d_in, int d_out, int rank, float lora_scale)

sizes:
  batch: [1, 1024]
  d_in: [2, 8192]
  d_out: [2, 8192]
  rank: [1, "min(256, d_in - 1, d_out - 1)"]
constraints: [batch * (d_in * d_out + rank * (d_in + d_out)) <= 2**31, d_in * d_out <= 2**24]
work: batch * (d_in * d_out + rank * (d_in + d_out))
simulated_work: 3_000_000
arrays:
  x: {role: in, shape: [batch, d_in], range: [-4, 4], integers: 2}
  W: {role: in, shape: [d_out, d_in], range: [-4, 4]}
  A: {role: in, shape: [rank, d_in], range: [-4, 4], integers: 1}
  B: {role: in, shape: [d_out, rank], range: [-4, 4], integers: 1}
  output: {role: out, shape: [batch, d_out], starts: zero}
scalars:
  lora_scale: {choices: [0.5, 2, 1, 0.0625]}
patterns: [uniform, integers, ramp]
long_pattern: integers
cases:
  - {batch: 64, d_in: 128, d_out: 128, rank: 16, pattern: integers}
  - {batch: 67, d_in: 101, d_out: 133, rank: 70, pattern: uniform}

example:
  given:
    batch: 2
    d_in: 3
    d_out: 2
    rank: 1
    lora_scale: 0.5
    x: [[1, 2, 3], [0, -1, 1]]
    W: [[2, 0, 1], [-1, 1, 0]]
    A: [[1, 0, 1]]
    B: [[1], [-2]]
  expect: {output: [[7, -3], [1.5, -2]]}

speed:
  timed: {batch: 1024, d_in: 1024, d_out: 1024, rank: 64}
  modelled: {batch: 128, d_in: 512, d_out: 256, rank: 64}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Compute the small matrix x A^T once, in a kernel of its own. Do not compute it again for
          each output.
        - Each lane of a warp reads another row of W. With a block of 16 x 16, a warp touches 16
          rows and not 32.
    - name: shared_tiles
      ratio: 0.3
      witness: shared_tiles.cu
      hints:
        - Look at the addresses that one warp reads from W in one step. How many sectors do they
          touch?
        - Copy tiles of both factors to shared memory, with neighbouring threads along the shared
          dimension. Pad the tiles, so that a column does not lie in one bank.
        - Add the low-rank product to the same sums, as a few more tiles. Then output is written
          only once.

hints:
  - Every product here is a dot product of two rows. W[o][k] is at o * d_in + k, and B[o][r] is at
    o * rank + r.
  - First compute hidden = x A^T, which is batch x rank, into a buffer of your own.
  - Then give each output a thread. It takes one dot product of x and W, and one of hidden and B.
    Only the second is multiplied by lora_scale.
