format: 1
cards:
  NVIDIA H200:
    pass: 2.5
    add_on_load: 0.65
    streaming: 0.26
  NVIDIA H100 80GB HBM3:
    pass: 2.5
    add_on_load: 0.65
    streaming: 0.345
