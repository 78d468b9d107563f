format: 1
title: Blocks for a KV cache
signature: >-
  void solve(const int* op, const int* sequence, const int* parent, int* written, int* copied,
  int* free_blocks, int N, int blocks, int block_size)
device_output: false

sizes:
  N: [1, 1024]
  blocks: [1, 64]
  block_size: [1, 16]
arrays:
  op: {role: in, shape: [N], range: [0, 2], memory: host}
  sequence: {role: in, shape: [N], range: [0, 7], memory: host}
  parent: {role: in, shape: [N], range: [0, 7], memory: host}
  written: {role: out, shape: [N], memory: host}
  copied: {role: out, shape: [N], memory: host}
  free_blocks: {role: out, shape: [N], memory: host}
patterns: [uniform]

example:
  given:
    N: 5
    blocks: 2
    block_size: 2
    op: [0, 1, 0, 0, 2]
    sequence: [0, 1, 1, 1, 0]
    parent: [1, 0, 0, 0, 1]
  expect: {written: [0, -1, 1, -1, -1], copied: [-1, -1, 0, -1, -1], free_blocks: [1, 1, 0, 0, 1]}

hints:
  - Keep a table of blocks and a length for each sequence, and for each block the number of tables
    that hold it. A block is free when that number is 0. You do not have to store any tokens.
  - An append has three cases. If the last block is full, take a new one. If it has room and one
    user, write there. If it has room and several users, take a new one, copy, and release the old
    one.
  - The sequence is empty or its last block is full exactly when length % block_size is 0. Check
    that a block is free before you change anything. An append that fails leaves the length as it
    was, and reports -1 for both written and copied.
  - Both a fork and a free first lower the count of every block in the sequence's table. A fork then
    copies the parent's table and length, and raises the count of each of those blocks.
