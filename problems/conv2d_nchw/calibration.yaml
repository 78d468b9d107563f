format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, im2col: 0.32, implicit_gemm: 0.135}
    ratios: {baseline.cu: 1.0, im2col.cu: 0.198, implicit_gemm.cu: 0.113}
    measured_for:
      timed: {N: 64, C: 64, H: 32, W: 32, K: 128, R: 3, stride: 1, padding: 1}
      pattern: integers
      tiers: {pass: 2.0, im2col: 0.32, implicit_gemm: 0.135}
