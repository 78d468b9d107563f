format: 1
title: Speculative decoding verification
signature: void solve(const int* draft_tokens, const float* draft_probs, const float* target_probs, const float* uniform_samples, int* output_tokens, int B, int T, int V)

sizes:
  B: [1, 256]
  T: [1, 16]
  V: [2, 2**17]
constraints: [B * T * V <= 2**25]
work: B * max(T * V, 512)  # a small vocabulary may still get a whole block
arrays:
  draft_tokens: {role: in, shape: [B, T], range: [0, V - 1]}
  draft_probs: {role: in, shape: [B, T, V], range: [0, 1], pattern: uniform}
  target_probs: {role: in, shape: [B, T, V], range: [0, 1], pattern: uniform}
  uniform_samples: {role: in, shape: [B, T + 1], range: [0, 1], pattern: uniform}
  output_tokens: {role: out, shape: [B, T + 1], starts: zero}
patterns: [uniform, sparse, all_accepted, last_token]
long_pattern: sparse
cases:
  - {B: 40, T: 4, V: 1000, pattern: uniform}
  - {B: 40, T: 3, V: 1025, pattern: sparse}
  - {B: 4, T: 2, V: 131_071, pattern: last_token}
  - {B: 4, T: 2, V: 131_072, pattern: uniform}

example:
  given:
    B: 2
    T: 2
    V: 3
    draft_tokens: [[2, 0], [1, 1]]
    draft_probs: [[[0.2, 0.3, 0.5], [0.8, 0.1, 0.1]], [[0.3, 0.4, 0.3], [0.2, 0.6, 0.2]]]
    target_probs: [[[0.3, 0.3, 0.4], [0.2, 0.5, 0.3]], [[0.1, 0.8, 0.1], [0.2, 0.3, 0.5]]]
    uniform_samples: [[0.7, 0.6, 0.4], [0.9, 0.1, 0.6]]
  expect: {output_tokens: [[2, 1, 0], [1, 1, 2]]}

speed:
  timed: {B: 256, T: 2, V: 2**16}
  modelled: {B: 256, T: 2, V: 2**13}
  pattern: first_tokens
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - A decision needs only one element of each distribution. Read whole rows only for the one
          position at which you draw, and keep a running sum.
    - name: block_search
      ratio: 0.055
      witness: block_search.cu
      hints:
        - Nearly all the time goes into the draw. Give each sequence a block, and read the two rows
          with neighbouring threads on neighbouring tokens.
        - You need only the place where the running sum passes one value, not every prefix sum. Let
          each warp add up one part of the row, and find the part in which that happens.
        - Subtract the earlier parts from the value, and search the chosen part in the same way,
          until one token is left.

advice:
  sparse: Most probabilities were 0. A token whose target probability is 0 is rejected even if its
    sample is 0, and a token of weight 0 is never drawn.
  all_accepted: Every draft token was accepted. Do you draw one more, from the last row of
    target_probs itself?
  last_token: The token to draw was the last of the vocabulary. Do your sums reach it?

hints:
  - The sequences are independent. For each, first count how many draft tokens are accepted in a
    row. A row of uniform_samples or of output_tokens has T + 1 elements, not T.
  - Exactly one token is drawn for each sequence, always with the last sample of its row. Only the
    weights differ between the two cases.
  - Add up the weights, and multiply the total by the sample. Then add them up again, and stop at
    the first token at which the running sum reaches that product.
