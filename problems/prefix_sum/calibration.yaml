format: 1
cards:
  NVIDIA H100 80GB HBM3:
    pass: 2.5
    reduce_then_scan: 0.7
