format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, tournament: 0.15, radix_select: 0.022}
    ratios: {baseline.cu: 1.0, tournament.cu: 0.0339, radix_select.cu: 0.0107}
    measured_for:
      timed: {N: 33554432, k: 100}
      pattern: wide
      tiers: {pass: 2.5, tournament: 0.15, radix_select: 0.022}
