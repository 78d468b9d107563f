format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, tournament: 0.15, radix_select: 0.022}
    measured_for:
      timed: {N: 33554432, k: 100}
      pattern: wide
      tiers: {pass: 2.5, tournament: 0.15, radix_select: 0.022}
