import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

WIDEN = False
_GAP = 2.0**-10  # the least difference between two logits of a row
_MOST_EXPERTS = 256
_COARSE = _GAP * _MOST_EXPERTS


def _separated(values, fine):
    """Values that differ by at least the gap wherever `fine` differs. They stay below 100."""
    values = np.floor(np.minimum(values, 100 - _COARSE) / np.float32(_COARSE))
    values *= _COARSE
    values += fine * np.float32(_GAP)
    return values


def pattern_spread(draw):
    return draw.between(-20, 20)


def pattern_distinct(draw):
    """For timed calls. Any 256 neighbours differ, so every window of these is a valid input."""
    fine = draw.rng.permutation(_MOST_EXPERTS).astype(np.uint8)
    return _separated(draw.between(-4, 4), np.resize(fine, draw.count))


def prepare(logits, M, E, rng, pattern):
    """Keep the logits of a row apart, so that the order of the experts is beyond doubt."""
    if pattern == "distinct":
        return {}
    fine = rng.permutation(_MOST_EXPERTS)[:E].astype(np.uint8)
    return {"logits": _separated(logits, fine ^ rng.integers(256, size=(M, 1), dtype=np.uint8))}


def _chosen(logits, k):
    indices = np.argpartition(-logits, k - 1, axis=1)[:, :k]
    values = np.take_along_axis(logits, indices, axis=1).astype(np.float64)
    order = np.argsort(-values, axis=1)
    return np.take_along_axis(indices, order, axis=1), np.take_along_axis(values, order, axis=1)


def reference(logits, k):
    indices, values = _chosen(logits, k)
    weights = np.exp(values - values[:, :1])
    weights /= weights.sum(axis=1, keepdims=True)
    # An exponential turns its argument's absolute error into a relative one.
    roundings = k + 32 + 8 * np.abs(values).max(axis=1, keepdims=True)
    return {"topk_weights": Approx(weights, relative=roundings * FLOAT32), "topk_indices": indices}


def mistakes(logits, k):
    indices, values = _chosen(logits, k)
    total = np.exp(logits - values[:, :1]).sum(axis=1, keepdims=True)
    yield (
        "This is the answer that results if the softmax is taken over all the experts.",
        "Only the k chosen logits take part, so a token's weights add up to 1.",
        {"topk_weights": np.exp(values - values[:, :1]) / total},
    )
    yield (
        "These are the right experts, but in the order of their indices.",
        "Write the expert with the largest logit first.",
        {"topk_indices": np.sort(indices, axis=1)},
    )
