format: 1
cards:
  NVIDIA H200:
    pass: 1.75
  NVIDIA H100 80GB HBM3:
    pass: 1.75
