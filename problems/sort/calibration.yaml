format: 1
cards:
  NVIDIA H100 80GB HBM3:
    pass: 2.5
    shared_steps: 0.6
    merge_sort: 0.18
