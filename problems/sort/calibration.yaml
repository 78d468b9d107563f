format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, shared_steps: 0.6, merge_sort: 0.18}
    ratios: {baseline.cu: 1.0, shared_steps.cu: 0.359, merge_sort.cu: 0.0897}
    measured_for:
      timed: {N: 33554432}
      pattern: wide
      tiers: {pass: 2.5, shared_steps: 0.6, merge_sort: 0.18}
