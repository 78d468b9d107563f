format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.18}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.0385}
    measured_for:
      timed: {num_kv_heads: 8, num_q_heads: 32, seq_len: 512, head_dim: 128}
      pattern: uniform
      tiers: {pass: 2.0, tiled: 0.18}
