format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, streaming: 0.55}
    measured_for:
      timed: {N: 33554432}
      pattern: exact_squares
      tiers: {pass: 2.5, streaming: 0.55}
