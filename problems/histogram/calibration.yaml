format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, private_bins: 0.3, streaming: 0.03}
    ratios: {baseline.cu: 1.0, private_bins.cu: 0.0976, streaming.cu: 0.0144}
    measured_for:
      timed: {N: 67108864, num_bins: 256}
      pattern: uniform
      tiers: {pass: 2.0, private_bins: 0.3, streaming: 0.03}
