format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 1.75}
    measured_for:
      timed: {width: 6144, height: 4096}
      pattern: wide
      tiers: {pass: 1.75}
