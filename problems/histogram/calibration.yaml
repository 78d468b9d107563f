format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, private_bins: 0.3}
    measured_for:
      timed: {N: 67108864, num_bins: 256}
      pattern: uniform
      tiers: {pass: 2.0, private_bins: 0.3}
