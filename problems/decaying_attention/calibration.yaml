format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, tiled: 0.16, chunked: 0.0085}
    ratios: {baseline.cu: 1.0, tiled.cu: 0.0772, chunked.cu: 0.00441}
    measured_for:
      timed: {seq_len: 8192, d_model: 128}
      pattern: slow_decay
      tiers: {pass: 2.0, tiled: 0.16, chunked: 0.0085}
