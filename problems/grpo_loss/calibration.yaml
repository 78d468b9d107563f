format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, per_response: 0.63}
    ratios: {baseline.cu: 1.0, per_response.cu: 0.364}
    measured_for:
      timed: {B: 256, G: 16, S: 4096}
      pattern: sparse
      tiers: {pass: 2.0, per_response: 0.63}
