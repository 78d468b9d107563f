format: 1
cards:
  NVIDIA H100 80GB HBM3:
    pass: 2.5
    tournament: 0.15
    radix_select: 0.022
