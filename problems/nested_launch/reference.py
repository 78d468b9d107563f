import numpy as np


def prepare(rng, N, segments):
    """Very uneven lengths: a few segments hold most of the elements, and some hold none."""
    weights = rng.pareto(0.8, segments) * (rng.random(segments) > 0.2) + 1e-9
    return {"offsets": np.r_[0, np.cumsum(rng.multinomial(N, weights / weights.sum()))]}


def reference(offsets, first, step, N):
    start, base, slope = (np.repeat(each, np.diff(offsets)) for each in (offsets[:-1], first, step))
    return {"output": base + (np.arange(N) - start) * slope}


def mistakes(offsets, first, step, N):
    base, slope = (np.repeat(each, np.diff(offsets)) for each in (first, step))
    yield (
        "This is the answer that results if k counts from the start of output.",
        "In each segment, k starts again at 0.",
        {"output": base + np.arange(N) * slope},
    )
