format: 2
cards:
  NVIDIA H200:
    thresholds: {pass: 2.0, both_ways: 0.855}
    measured_for:
      timed: {N: 4194304}
      pattern: uniform
      tiers: {pass: 2.0, both_ways: 0.85}
  NVIDIA H100 80GB HBM3:
    thresholds: {pass: 2.0, both_ways: 0.898}
    ratios: {baseline.cu: 1.0, stream_per_chunk.cu: 0.855, three_stages.cu: 0.806}
    measured_for:
      timed: {N: 4194304}
      pattern: uniform
      tiers: {pass: 2.0, both_ways: 0.85}
