format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, block_search: 0.055}
    ratios: {baseline.cu: 1.0, block_search.cu: 0.00489}
    measured_for:
      timed: {B: 256, T: 2, V: 65536}
      pattern: first_tokens
      tiers: {pass: 2.0, block_search: 0.055}
