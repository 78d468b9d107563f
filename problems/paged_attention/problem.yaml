format: 1
title: Paged attention
signature: void solve(const float* Q, const float* K, const float* V, const int* page_table, const int* lengths, float* output, int B, int H, int d, int max_pages)

sizes:
  B: [1, 128]
  H: [1, 16]
  d: {range: [4, 128], step: 4}
  max_pages: [1, 128]
constraints: [B * max_pages * H * 16 * d <= 2**25]
simulated_work: 2**18
arrays:
  Q: {role: in, shape: [B, H, d], range: [-10, 10]}
  K: {role: in, shape: [B * max_pages, H, 16, d], range: [-10, 10]}
  V: {role: in, shape: [B * max_pages, H, 16, d], range: [-10, 10]}
  page_table: {role: in, shape: [B, max_pages], range: [-1, B * max_pages - 1]}
  lengths: {role: in, shape: [B], range: [1, 16 * max_pages]}
  output: {role: out, shape: [B, H, d]}
patterns: [uniform, nearly_full, offset, opposed, wide, ramp]
long_pattern: nearly_full
cases:
  - {B: 5, H: 2, d: 128, max_pages: 10, pattern: uniform}
  - {B: 3, H: 3, d: 64, max_pages: 20, pattern: nearly_full}

example:
  given:
    B: 1
    H: 1
    d: 4
    max_pages: 2
    Q: [[[2, 0, 0, 0]]]
    page_table: [[1, -1]]
    lengths: [2]
    K:
      - [[[9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9]]]
      - [[[1, 0, 0, 0], [0, 1, 0, 0], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9]]]
    V:
      - [[[9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9]]]
      - [[[1, 0, 2, 4], [0, 1, 2, -2], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9],
          [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9]]]
  expect: {output: [[[0.7311, 0.2689, 2, 2.386]]]}

speed:
  timed: {B: 64, H: 8, d: 128, max_pages: 32}
  modelled: {B: 4, H: 2, d: 128, max_pages: 32}
  tiers:
    - name: pass
      ratio: 6
      witness: baseline.cu
      hints:
        - One thread for each sequence and head is only 512 threads, far too few to keep the memory
          busy. Give each such pair a block, and compute each score only once.
    - name: warp_per_token
      ratio: 0.65
      witness: warp_per_token.cu
      hints:
        - Each key and value is used once, so only the loads matter. Which addresses does a warp
          read when each lane scores its own token?
        - Let a warp read a whole row with float4 loads, and add up the score with __shfl_xor_sync.
          Start the loads of several tokens before you use any of them.
        - Let each warp take its own tokens, and keep its own running softmax. Combine the warps at
          the end, by rescaling their sums to the largest maximum. Remember that a warp may have had
          no token.

advice:
  offset: The scores were in the hundreds. Is the maximum subtracted before expf?
  opposed: Every score was far below zero. Does your maximum start at 0, or include a padding score
    of 0?
  ramp: The scores kept changing. When the maximum rises, is everything summed so far rescaled?

hints:
  - Give each pair of a sequence and a head one block. Entry t / 16 of the sequence's table gives
    the page of token t, and t % 16 gives its slot. The rest is attention with one query.
  - The row of token t starts at ((page * H + h) * 16 + t % 16) * d, in both K and V.
  - Never include a slot past the sequence's length in the sums. A weight of 0 is not enough,
    because 0 times NaN is NaN.
  - Go through the tokens in chunks of 128, with the running softmax from flash_attention. Each
    thread scores one token of the chunk. After a barrier, each thread c < d updates column c of the
    output.
