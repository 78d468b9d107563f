format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, chunks: 0.22, shuffle_scan: 0.013}
    ratios: {baseline.cu: 1.0, chunks.cu: 0.0201, shuffle_scan.cu: 0.00353}
    measured_for:
      timed: {B: 256, L: 65536}
      pattern: slow_decay
      tiers: {pass: 2.0, chunks: 0.22, shuffle_scan: 0.013}
