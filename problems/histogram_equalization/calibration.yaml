format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, private_bins: 0.17, wide_loads: 0.015}
    ratios: {baseline.cu: 1.0, private_bins.cu: 0.0209, wide_loads.cu: 0.00887}
    measured_for:
      timed: {N: 67108864}
      pattern: dark
      tiers: {pass: 2.0, private_bins: 0.17, wide_loads: 0.015}
