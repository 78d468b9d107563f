format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, shared_steps: 0.6, merge_sort: 0.18}
    measured_for:
      timed: {N: 33554432}
      pattern: wide
      tiers: {pass: 2.5, shared_steps: 0.6, merge_sort: 0.18}
