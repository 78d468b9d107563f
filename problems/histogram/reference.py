import numpy as np

WIDEN = False


def reference(input, num_bins):
    parts = np.array_split(input, 1 + input.size // 2**20)  # bincount makes an int64 copy
    return {"histogram": sum(np.bincount(part, minlength=num_bins) for part in parts)}
