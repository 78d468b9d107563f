format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, block_sums: 0.17}
    ratios: {baseline.cu: 1.0, block_sums.cu: 0.0229}
    measured_for:
      timed: {sample_size: 1000000, k: 16, max_iterations: 5}
      pattern: thin_band
      tiers: {pass: 2.0, block_sums: 0.17}
