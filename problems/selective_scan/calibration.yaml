format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, state_per_lane: 0.31}
    ratios: {baseline.cu: 1.0, state_per_lane.cu: 0.0847}
    measured_for:
      timed: {batch: 4, seq_len: 2048, d_model: 512, d_state: 16}
      pattern: uniform
      tiers: {pass: 2.0, state_per_lane: 0.31}
