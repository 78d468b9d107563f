format: 1
title: Resizing with a texture
signature: >-
  void solve(const float* input, float* output, int in_rows, int in_cols,
  int out_rows, int out_cols)
techniques: [textures]

sizes:
  in_rows: [1, 1024]
  in_cols: [1, 1024]
  out_rows: [1, 1024]
  out_cols: [1, 1024]
constraints: [out_rows * out_cols <= 2**18]
arrays:
  input: {role: in, shape: [in_rows, in_cols], range: [0, 255]}
  output: {role: out, shape: [out_rows, out_cols]}
work: in_rows * in_cols + 8 * out_rows * out_cols
patterns: [wide, ramp, offset, constant]

example:
  given: {in_rows: 2, in_cols: 2, out_rows: 3, out_cols: 4, input: [[0, 40], [80, 200]]}
  expect: {output: [[0, 10, 30, 40], [40, 60, 100, 120], [80, 110, 170, 200]]}

advice:
  constant: Every pixel had the same value. Do the edges use cudaAddressModeClamp?

hints:
  - Make a CUDA array with cudaMallocArray, and fill it with cudaMemcpy2DToArray. The array's width
    is in elements, but the copy's pitch and width are in bytes.
  - Start cudaResourceDesc and cudaTextureDesc as zeros. The first names the array. In the second,
    set cudaFilterModeLinear, and cudaAddressModeClamp for both axes. Give both to
    cudaCreateTextureObject, and pass the object to the kernel by value.
  - Each thread calls tex2D<float>(image, (col + 0.5f) * in_cols / out_cols, (row + 0.5f) * in_rows
    / out_rows). The column comes first. Do not subtract 0.5, because the texture unit does that.
