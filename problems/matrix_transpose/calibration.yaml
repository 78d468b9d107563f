format: 2
cards:
  NVIDIA H200:
    thresholds: {pass: 2.0, tiled: 0.45, conflict_free: 0.25}
    measured_for:
      timed: {rows: 8192, cols: 8192}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.45, conflict_free: 0.25}
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.45, conflict_free: 0.228}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.313, conflict_free.cu: 0.187}
    measured_for:
      timed: {rows: 8192, cols: 8192}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.45, conflict_free: 0.25}
