format: 1
cards:
  NVIDIA H100 80GB HBM3:
    pass: 2.0
    private_bins: 0.3
