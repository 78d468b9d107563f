import numpy as np

WIDEN = False


def prepare(input, lo, hi, rng, pattern):
    """Put the bounds in order, and usually among the values, so that both clip some values."""
    if pattern == "integers":
        lo = hi = float(input[0])
    elif pattern not in ("wide", "constant"):
        lo, hi = np.quantile(input[:4096], [rng.uniform(0.1, 0.4), rng.uniform(0.6, 0.9)])
    return {"lo": min(lo, hi), "hi": max(lo, hi)}


def reference(input, lo, hi):
    return {"output": np.clip(input, np.float32(lo), np.float32(hi))}
