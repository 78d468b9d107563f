format: 1
cards:
  NVIDIA H100 80GB HBM3:
    pass: 2.0
    shared_window: 0.75
    sliding_registers: 0.3
