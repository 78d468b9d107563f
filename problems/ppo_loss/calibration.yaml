format: 2
cards:
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, streaming: 0.76}
    ratios: {baseline.cu: 1.0, streaming.cu: 0.588}
    measured_for:
      timed: {B: 2048, S: 16384}
      pattern: unchanged
      tiers: {pass: 2.5, streaming: 0.76}
