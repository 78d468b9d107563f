format: 2
cards:
  NVIDIA H200:
    thresholds: {pass: 2.5, add_on_load: 0.65, streaming: 0.26}
    measured_for:
      timed: {N: 67108864}
      pattern: integers
      tiers: {pass: 2.5, add_on_load: 0.65, streaming: 0.26}
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.5, add_on_load: 0.65, streaming: 0.345}
    ratios: {baseline.cu: 1.0, add_on_load.cu: 0.525, streaming.cu: 0.229}
    measured_for:
      timed: {N: 67108864}
      pattern: integers
      tiers: {pass: 2.5, add_on_load: 0.65, streaming: 0.26}
