format: 1
title: Array of structures to structure of arrays
signature: void solve(const float* records, float* fields, int N)

sizes:
  N: [1, 2**22]
arrays:
  records: {role: in, shape: [N, 16], range: [-1000, 1000]}
  fields: {role: out, shape: [16, N]}
patterns: [uniform, ramp, wide, tiny]

example:
  given:
    N: 2
    records:
      - [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]
      - [20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35]
  expect:
    fields: [[0, 20], [1, 21], [2, 22], [3, 23], [4, 24], [5, 25], [6, 26], [7, 27],
             [8, 28], [9, 29], [10, 30], [11, 31], [12, 32], [13, 33], [14, 34], [15, 35]]

speed:
  timed: {N: 2**22}
  modelled: {N: 2**16}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - How many blocks do you launch? A block runs on one multiprocessor, so a few blocks leave
          most of the GPU idle. Use blocks of about 256 threads, and let their number grow with the
          input.
    - name: coalesced
      ratio: 0.7
      witness: coalesced.cu
      hints:
        - In which of the two arrays do consecutive threads use consecutive addresses? How many
          sectors does one store of a warp touch?
        - Scattered stores cost more than strided loads, because the cache keeps a loaded sector for
          the next load. Let consecutive threads write the same field of consecutive records.
        - To coalesce both the loads and the stores, copy a block's records into shared memory in
          storage order. Pad each record to 17 floats. After a barrier, write them out one field at
          a time.

hints:
  - There are 16 * N floats to move. For the float at index i of records, which record is it in, and
    which field is it?
  - Field f of record n is at index n * 16 + f in the input, and at f * N + n in the output. Give
    each float a thread, with n = i / 16 and f = i % 16, and compare i with 16 * N.
