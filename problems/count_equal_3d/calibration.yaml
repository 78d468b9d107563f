format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, streaming: 0.55}
    ratios: {baseline.cu: 1.0, vector_loads.cu: 0.38}
    measured_for:
      timed: {N: 401, M: 399, K: 403}
      pattern: few
      tiers: {pass: 2.5, streaming: 0.55}
