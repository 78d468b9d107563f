format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, reduce_then_scan: 0.7, single_pass: 0.442}
    ratios: {baseline.cu: 1.0, reduce_then_scan.cu: 0.512, single_pass.cu: 0.381}
    measured_for:
      timed: {N: 33554432}
      pattern: integers
      tiers: {pass: 2.5, reduce_then_scan: 0.7, single_pass: 0.39}
