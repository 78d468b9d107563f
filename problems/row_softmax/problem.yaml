format: 1
title: Row softmax
signature: void solve(const float* input, float* output, int rows, int cols)

sizes:
  rows: [1, 2**15]
  cols: [1, 2**16]
constraints: [rows * cols <= 2**25]
work: rows * max(cols, 128)  # a short row may still get a whole block
arrays:
  input: {role: in, shape: [rows, cols], range: [-1000, 1000]}
  output: {role: out, shape: [rows, cols]}
patterns: [uniform, negative, offset, rows_apart, wide, constant, spike_first, spike_last, ramp]
cases:
  - {rows: 3, cols: 4096, pattern: rows_apart}
  - {rows: 2, cols: 50_257, pattern: spike_last}

example:
  given: {rows: 2, cols: 3, input: [[1, 2, 3], [0, 0, 0]]}
  expect: {output: [[0.09003, 0.2447, 0.6652], [0.3333, 0.3333, 0.3333]]}

speed:
  timed: {rows: 2**15, cols: 1024}
  modelled: {rows: 2**10, cols: 1024}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - With one thread per row, the lanes of a warp read addresses that are a whole row apart.
          Give each row a block, with neighbouring threads on neighbouring columns.
    - name: online
      ratio: 0.7
      witness: online.cu
      hints:
        - Count your passes over the matrix, and your barriers per row. One kernel can read each row
          twice and write it once, with no barrier.
        - Keep a running maximum m and a sum s of expf(x - m). When m rises to m', multiply s by
          expf(m - m'). Two threads' pairs merge by the same rule.
        - Give each row a warp, and merge its pairs with __shfl_xor_sync. Use float4 if cols is a
          multiple of 4. Start m at -FLT_MAX, not at -INFINITY. Subtracting -INFINITY from -INFINITY
          gives NaN.

advice:
  negative: Every input was far below zero. Is the row's maximum subtracted, and does it start at 0?
  offset: Every input was far above zero. Is the row's maximum subtracted before expf?
  rows_apart: The values of different rows were hundreds apart. Each row needs its own maximum.
  ramp: The inputs kept rising. When the running maximum rises, is the running sum rescaled?
  spike_last: The last input was far above the rest. Does your maximum include the end of the row?

hints:
  - Each row is a softmax of its own, and needs its own maximum. Which group of threads can combine
    values without a second launch?
  - Give each row a block, which finds its maximum, then the sum of expf(x - maximum), then divides.
    A row may be too long for shared memory, so let the threads loop along it, blockDim.x apart.
  - Start each thread's maximum at -FLT_MAX, not at 0. If two reductions use the same shared array,
    put a barrier between reading the first result and starting the second.
