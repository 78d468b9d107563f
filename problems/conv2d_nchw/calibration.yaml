format: 1
cards:
  NVIDIA H100 80GB HBM3:
    pass: 2.0
    im2col: 0.32
    implicit_gemm: 0.135
