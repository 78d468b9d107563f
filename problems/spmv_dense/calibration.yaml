format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, coalesced: 0.3}
    ratios: {baseline.cu: 1.0, block_per_row.cu: 0.0836}
    measured_for:
      timed: {M: 4096, N: 10000}
      pattern: integers
      tiers: {pass: 2.0, coalesced: 0.3}
