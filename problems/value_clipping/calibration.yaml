format: 1
cards:
  NVIDIA H100 80GB HBM3:
    pass: 1.75
