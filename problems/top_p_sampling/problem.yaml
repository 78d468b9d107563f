format: 1
title: Top-p sampling
signature: void solve(const float* logits, const float* p, const int* seed, int* sampled_token, int vocab_size)
harness: harness.py

sizes:
  vocab_size: [3, 50_000]
  draws: {range: [2, 128], step: 126}  # calls of solve; only 128 show how often each token is drawn
constraints: [vocab_size * draws <= 2**17]
work: draws * (vocab_size + 1000)
arrays:
  logits: {role: in, shape: [vocab_size], range: [-100, 100]}
  p: {role: in, shape: [1], range: [0.001, 1], pattern: wide}
  seed: {role: in, shape: [draws], range: [0, 2**31 - 1], pattern: wide}
  sampled_token: {role: out, shape: [draws], starts: zero}
patterns: [uniform, spike_last, offset, negative, wide, two_leaders, whole_vocabulary]
long_pattern: spike_last
cases:
  - {vocab_size: 3, draws: 128, pattern: two_leaders}
  - {vocab_size: 1021, draws: 128, pattern: two_leaders}
  - {vocab_size: 100, draws: 128, pattern: long_tail}
  - {vocab_size: 300, draws: 128, pattern: small_nucleus}
  - {vocab_size: 49_999, draws: 2, pattern: small_nucleus}
  - {vocab_size: 50_000, draws: 2, pattern: two_leaders}

example:
  given: {vocab_size: 4, draws: 2, logits: [0, 2, -1, 1], p: [0.8], seed: [2026, 1234567890]}
  expect: {sampled_token: [1, 3]}

advice:
  offset: Every logit was near 100, and expf(100) overflows. Subtract the largest logit first.
  negative: Every logit was near -100. Does your search for the maximum start at 0?
  spike_last: The last token had nearly all of the probability. Do your loops reach it?
  two_leaders: The nucleus had two tokens. The token that takes the sum past p belongs to it.
  small_nucleus: p was small. Do you divide by the total of the nucleus, and not by that of all
    tokens?
  whole_vocabulary: p was 1. A float32 sum of the probabilities may never reach 1, and your search
    must still end with a token.

hints:
  - There are three steps. Turn the logits into weights, find which tokens are in the nucleus, and
    draw one of them. One block can do all three.
  - The nucleus is the set of tokens whose weight is at least some cutoff. You can find the cutoff
    without sorting. Try one, add up the weights that reach it, and compare that with p times the
    total.
  - Positive floats have the same order as their bits, read as integers. So build the cutoff from
    its highest bit down, and keep each bit with which the sum is still large enough.
  - Hash the seed into a number between 0 and 1, and multiply it by the total of the nucleus. Go
    through the nucleus in any order, and stop at the token that takes the running sum past it.
