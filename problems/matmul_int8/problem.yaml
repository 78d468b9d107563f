format: 1
title: Quantised int8 matrix multiplication
signature: void solve(const int8_t* A, const int8_t* B, int8_t* C, int M, int N, int K, float
  scale_A, float scale_B, float scale_C, int zero_point_A, int zero_point_B, int zero_point_C)

sizes:
  M: [1, 4096]
  N: [1, 4096]
  K: [1, 4096]
constraints: [M * N * K <= 2**33]
work: M * N * K
simulated_work: 3_000_000
flat_tensors: true  # as on LeetGPU
arrays:
  A: {role: in, shape: [M, K], range: [-128, 127]}
  B: {role: in, shape: [K, N], range: [-128, 127]}
  C: {role: out, shape: [M, N]}
scalars:
  scale_A: {range: [0.001, 1]}
  scale_B: {range: [0.001, 1]}
  scale_C: {range: [1e-8, 1e7]}
  zero_point_A: {range: [-128, 127]}
  zero_point_B: {range: [-128, 127]}
  zero_point_C: {range: [-128, 127]}
patterns: [uniform, wide, offset, negative]
cases:
  - {M: 5, N: 7, K: 4096, pattern: offset}
  - {M: 128, N: 128, K: 128, pattern: wide}
  - {M: 70, N: 67, K: 131, pattern: wide}

example:
  given:
    M: 2
    N: 2
    K: 2
    scale_A: 0.5
    scale_B: 0.2
    scale_C: 0.3
    zero_point_A: 1
    zero_point_B: -2
    zero_point_C: 10
    A: [[3, 0], [101, 1]]
    B: [[2, -4], [1, -1]]
  expect: {C: [[12, 8], [127, -57]]}

speed:
  timed: {M: 2048, N: 2048, K: 2048}
  modelled: {M: 256, N: 128, K: 512}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Let threadIdx.x run along a row of C, so that a warp reads neighbouring bytes of B.
    - name: thread_tiles
      ratio: 0.45
      witness: thread_tiles.cu
      hints:
        - Each product costs two loads and two subtractions. Which of them could threads share?
        - Subtract the zero points while you copy tiles to shared memory. Then keep a 4 x 4 patch of
          C in each thread's registers.
    - name: dp4a
      ratio: 0.12
      witness: dp4a.cu
      hints:
        - __dp4a multiplies four pairs of bytes and adds them to an int, in one instruction. But a
          value minus its zero point does not fit in a byte.
        - Multiply out (a - zA) * (b - zB). You need the sum of the raw products, the sum of each
          row of A, and the sum of each column of B.
        - The four bytes of a word must be neighbours along K. In A they are. For B, load 4 x 4
          bytes and transpose them with __byte_perm.

advice:
  wide: The zero points were far from zero. A value minus its zero point needs 9 bits.
  offset: Every input was near 127, so the sums grew large. Are they kept in a 32-bit int?
  negative: Every input was near -128. Are the bytes read as signed values?

hints:
  - Start from matrix multiplication, with K as the shared dimension. Subtract the zero points as
    int values, and keep the sum in an int.
  - Scale the finished sum in float, and round it with rintf. A cast to int cuts the fraction off.
  - Add zero_point_C after rounding. Clamp to the range from -128 to 127 before you convert to
    int8_t.
