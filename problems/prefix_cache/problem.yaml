format: 1
title: A prefix cache
signature: >-
  void solve(const int* tokens, const int* lengths, int* hits, int requests, int max_length,
  int block_size, int capacity)
device_output: false

sizes:
  requests: [1, 256]
  max_length: [1, 64]
  block_size: [1, "min(16, max_length)"]
scalars:
  capacity: {range: [1, 64]}
arrays:
  tokens: {role: in, shape: [requests, max_length], range: [0, 50000], memory: host}
  lengths: {role: in, shape: [requests], range: [1, max_length], memory: host}
  hits: {role: out, shape: [requests], memory: host}
patterns: [uniform]
cases:  # many requests with short blocks, so that the order of eviction matters
  - {requests: 250, max_length: 6, block_size: 1}
  - {requests: 251, max_length: 12, block_size: 2}
  - {requests: 252, max_length: 24, block_size: 3}
  - {requests: 253, max_length: 64, block_size: 16}

example:
  given:
    requests: 4
    max_length: 4
    block_size: 2
    capacity: 3
    tokens: [[1, 2, 3, 4], [3, 4, 3, 4], [1, 2, 3, 4], [1, 2, 3, 0]]
    lengths: [4, 4, 4, 3]
  expect: {hits: [0, 0, 1, 1]}

hints:
  - Two blocks with the same tokens are different if anything before them differs. Include the
    previous block in each block's key.
  - Give each different block a number, with a std::map whose key is the block's tokens and the
    previous block's number. Use -1 as the previous number of a first block. A request has
    lengths[r] / block_size blocks, rounded down.
  - Keep a counter as a clock, and store the time of each cached block's last use. Advance the clock
    for every block, not once per request. Count the hits before you insert anything. Evict only
    after you have inserted the whole request.
