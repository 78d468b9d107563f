import numpy as np

WIDEN = False
RULES = (
    lambda x: (x ^ (x >> 15)) * np.uint32(2654435761),
    lambda x: (x * x + 1) ^ (x >> 7),
    lambda x: (x ^ (x << 13)) + (x >> 5),
    lambda x: x * ((x >> 16) | 1) + 40503,
)
PIECE = 1 << 17  # a quarter of this many values fits in the cache for all the rounds


def reference(input, N, rounds):
    output = np.empty_like(input)
    for start in range(0, N, PIECE):
        for kind, rule in enumerate(RULES):
            where = slice(start + kind, start + PIECE, len(RULES))
            x = input[where]
            for _ in range(rounds):
                x = rule(x)
            output[where] = x
    return {"output": output}
