format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, streaming: 0.5}
    ratios: {baseline.cu: 1.0, packed_loads.cu: 0.246}
    measured_for:
      timed: {N: 67108864}
      pattern: signs
      tiers: {pass: 2.5, streaming: 0.5}
