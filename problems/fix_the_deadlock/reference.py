import numpy as np


def reference(input, N):
    starts = np.arange(0, N, 256)
    return {
        "largest": np.maximum.reduceat(input, starts),
        "positives": np.add.reduceat((input > 0).astype(np.int64), starts),
    }
