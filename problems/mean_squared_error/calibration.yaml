format: 1
cards:
  NVIDIA H100 80GB HBM3:
    pass: 2.5
    streaming: 0.55
