format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, ballots: 0.5}
    ratios: {baseline.cu: 1.0, ballots.cu: 0.281}
    measured_for:
      timed: {N: 33554432}
      pattern: uniform
      tiers: {pass: 2.5, ballots: 0.5}
