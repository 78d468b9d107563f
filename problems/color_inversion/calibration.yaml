format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5}
    measured_for:
      timed: {width: 8192, height: 5120}
      pattern: noise
      tiers: {pass: 2.5}
