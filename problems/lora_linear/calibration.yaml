format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, shared_tiles: 0.3}
    ratios: {baseline.cu: 1.0, shared_tiles.cu: 0.0683}
    measured_for:
      timed: {batch: 1024, d_in: 1024, d_out: 1024, rank: 64}
      pattern: integers
      tiers: {pass: 2.0, shared_tiles: 0.3}
