format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, shared_tiles: 0.33, tensor_cores: 0.04}
    ratios: {baseline.cu: 1.0, shared_tiles.cu: 0.107, tensor_cores.cu: 0.0162}
    measured_for:
      timed: {M: 1024, N: 2048, group_bits: 7, group_size: 128, K: 2048}
      pattern: integers
      tiers: {pass: 2.0, shared_tiles: 0.33, tensor_cores: 0.04}
