format: 2
cards:
  NVIDIA H200:
    thresholds: {pass: 2.0, shared_tiles: 0.75, thread_tiles: 0.4, warp_tiles: 0.16}
    measured_for:
      timed: {M: 2048, N: 2048, K: 2048}
      pattern: integers
      tiers: {pass: 2.0, shared_tiles: 0.75, thread_tiles: 0.4, warp_tiles: 0.16}
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, shared_tiles: 0.75, thread_tiles: 0.4, warp_tiles: 0.16}
    ratios: {baseline.cu: 1.0, shared_tiles.cu: 0.591, thread_tiles.cu: 0.254, warp_tiles.cu: 0.123}
    measured_for:
      timed: {M: 2048, N: 2048, K: 2048}
      pattern: integers
      tiers: {pass: 2.0, shared_tiles: 0.75, thread_tiles: 0.4, warp_tiles: 0.16}
