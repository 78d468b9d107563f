format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, thread_tiles: 0.45, tensor_cores: 0.09, mma_pipeline: 0.031}
    ratios: {baseline.cu: 1.0, thread_tiles.cu: 0.199, tensor_cores.cu: 0.0408, mma_pipeline.cu: 0.0193}
    measured_for:
      timed: {M: 2048, N: 2048, K: 2048}
      pattern: integers
      tiers: {pass: 2.0, thread_tiles: 0.45, tensor_cores: 0.09, mma_pipeline: 0.031}
