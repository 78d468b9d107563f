format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 3.0, implicit_gemm: 0.2, pipelined: 0.028}
    ratios: {baseline.cu: 1.0, implicit_gemm.cu: 0.0441, pipelined.cu: 0.0193}
    measured_for:
      timed: {N: 32, H: 32, W: 32, C: 128, K: 256, R: 3, stride: 1, padding: 1}
      pattern: integers
      tiers: {pass: 3.0, implicit_gemm: 0.2, pipelined: 0.028}
