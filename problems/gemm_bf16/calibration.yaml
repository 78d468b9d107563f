format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, wmma: 0.2, mma_pipeline: 0.033}
    ratios: {baseline.cu: 1.0, wmma.cu: 0.0633, mma_pipeline.cu: 0.0178}
    measured_for:
      timed: {M: 4096, N: 4096, K: 4096}
      pattern: integers
      tiers: {pass: 2.0, wmma: 0.2, mma_pipeline: 0.033}
