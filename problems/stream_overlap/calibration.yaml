format: 2
cards:
  NVIDIA H200:
    thresholds: {pass: 2.0, both_ways: 0.855}
    measured_for:
      timed: {N: 4194304}
      pattern: uniform
      tiers: {pass: 2.0, both_ways: 0.85}
