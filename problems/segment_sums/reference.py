import numpy as np

from judge.problem.tolerance import all_whole, summed


def prepare(rng, N, segments):
    """Very uneven lengths: a few segments hold most of the values, and some hold none."""
    weights = rng.pareto(0.8, segments) * (rng.random(segments) > 0.2) + 1e-9
    return {"offsets": np.r_[0, np.cumsum(rng.multinomial(N, weights / weights.sum()))]}


def reference(values, offsets, segments):
    lengths = np.diff(offsets)
    owner = np.repeat(np.arange(segments), lengths)
    sums, magnitudes = (np.bincount(owner, v, segments) for v in (values, np.abs(values)))
    return {"sums": summed(sums, magnitudes, lengths, whole=all_whole(values))}
