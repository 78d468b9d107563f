format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, block_scan: 0.06}
    ratios: {baseline.cu: 1.0, block_scan.cu: 0.00356}
    measured_for:
      timed: {B: 256, S: 65536}
      pattern: far_sighted
      tiers: {pass: 2.0, block_scan: 0.06}
