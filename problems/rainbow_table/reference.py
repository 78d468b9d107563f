import numpy as np

WIDEN = False
BASIS, PRIME = np.uint32(2166136261), np.uint32(16777619)
PIECE = 1 << 15  # this many chains fit in the cache for all their rounds


def fnv1a(words):
    hashes = np.full_like(words, BASIS)
    for shift in (0, 8, 16, 24):
        hashes ^= (words >> shift) & 0xFF
        hashes *= PRIME
    return hashes


def reference(input, N, R):
    output = input.astype(np.uint32)
    for start in range(0, N, PIECE):
        piece = output[start : start + PIECE]
        for _ in range(R):
            piece[:] = fnv1a(piece)
    return {"output": output}
