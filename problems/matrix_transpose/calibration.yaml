format: 1
cards:
  NVIDIA H200:
    pass: 2.0
    tiled: 0.45
    conflict_free: 0.25
  NVIDIA H100 80GB HBM3:
    pass: 2.0
    tiled: 0.45
    conflict_free: 0.228
