format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, uniform_warps: 0.55}
    ratios: {baseline.cu: 1.0, uniform_warps.cu: 0.324}
    measured_for:
      timed: {N: 4194304, rounds: 128}
      pattern: uniform
      tiers: {pass: 2.0, uniform_warps: 0.55}
