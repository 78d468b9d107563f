format: 1
cards:
  NVIDIA H200:
    pass: 2.0
    shared_tiles: 0.75
    thread_tiles: 0.4
    warp_tiles: 0.16
  NVIDIA H100 80GB HBM3:
    pass: 2.0
    shared_tiles: 0.75
    thread_tiles: 0.4
    warp_tiles: 0.16
