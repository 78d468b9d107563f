format: 1
cards:
  NVIDIA H100 80GB HBM3:
    pass: 6.0
    warp_per_token: 0.65
