format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, thread_tiles: 0.45, tensor_cores: 0.11}
    ratios: {baseline.cu: 1.0, thread_tiles.cu: 0.239, tensor_cores.cu: 0.0609}
    measured_for:
      timed: {BATCH: 32, M: 512, N: 512, K: 512}
      pattern: integers
      tiers: {pass: 2.0, thread_tiles: 0.45, tensor_cores: 0.11}
