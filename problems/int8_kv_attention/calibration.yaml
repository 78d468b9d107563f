format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, split_keys: 0.35, packed_loads: 0.066}
    ratios: {baseline.cu: 1.0, split_keys.cu: 0.116, packed_loads.cu: 0.0304}
    measured_for:
      timed: {num_heads: 32, seq_len: 16384, head_dim: 128}
      pattern: uniform
      tiers: {pass: 2.0, split_keys: 0.35, packed_loads: 0.066}
