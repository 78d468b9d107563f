format: 1
cards:
  NVIDIA H100 80GB HBM3:
    pass: 2.0
    thread_tiles: 0.45
    tensor_cores: 0.09
