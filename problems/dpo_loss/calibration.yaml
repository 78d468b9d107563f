format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5}
    ratios: {baseline.cu: 1.0}
    measured_for:
      timed: {B: 16777216}
      pattern: learned
      tiers: {pass: 2.5}
