import numpy as np


def prepare(rng, requests, max_length, block_size):
    """Prompts made from a few fixed blocks. Each prompt begins like a recent one."""
    count = -(-max_length // block_size)
    stock = rng.integers(50001, size=(4, block_size))
    stock[1] = stock[0, ::-1]  # a hash that only adds cannot tell these two apart
    stock[2, :-1] = stock[0, :-1]
    choices = rng.integers(len(stock), size=(requests, count))
    earlier, shared = rng.geometric(0.2, requests), rng.integers(count + 1, size=requests)
    for r in range(1, requests):
        choices[r, : shared[r]] = choices[max(0, r - earlier[r]), : shared[r]]
    return {
        "tokens": stock[choices].reshape(requests, -1)[:, :max_length],
        "capacity": min(64, rng.integers(1, 6 * count + 1)),
    }


def reference(tokens, lengths, block_size, capacity):
    cache, hits = {}, []  # a dict keeps its order: the least recently used comes first
    for row, length in zip(tokens, lengths, strict=True):
        prefixes = [row[:end].tobytes() for end in range(block_size, length + 1, block_size)]
        hits.append([*(prefix in cache for prefix in prefixes), False].index(False))
        for prefix in reversed(prefixes):
            cache[prefix] = cache.pop(prefix, None)
        while len(cache) > capacity:
            del cache[next(iter(cache))]
    return {"hits": np.array(hits)}
