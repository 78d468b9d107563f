format: 1
cards:
  Example GPU:
    pass: 2.5
    coalesced: 0.4
