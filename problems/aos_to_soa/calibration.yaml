format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, coalesced: 0.7}
    ratios: {baseline.cu: 1.0, coalesced.cu: 0.437}
    measured_for:
      timed: {N: 4194304}
      pattern: uniform
      tiers: {pass: 2.0, coalesced: 0.7}
