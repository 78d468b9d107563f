format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, thread_tiles: 0.45, tensor_cores: 0.09}
    measured_for:
      timed: {M: 2048, N: 2048, K: 2048}
      pattern: integers
      tiers: {pass: 2.0, thread_tiles: 0.45, tensor_cores: 0.09}
