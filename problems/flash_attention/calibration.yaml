format: 1
cards:
  NVIDIA H100 80GB HBM3:
    pass: 2.0
    shared_keys: 0.3
    register_tiles: 0.065
