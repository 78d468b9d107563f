format: 1
cards:
  NVIDIA H200:
    pass: 2.0
    fused: 0.65
    online: 0.33
  NVIDIA H100 80GB HBM3:
    pass: 2.0
    fused: 0.65
    online: 0.38
