import numpy as np

from judge.problem.tolerance import FLOAT32

WIDEN = False
_PEAKS = 4  # tokens that together hold about half of a distribution
_SUPPORT = 60  # other tokens that are not 0 in a sparse one
_FIRST_TOKENS = 8
_MARGIN = 0.01  # between a sample and the ratio that it is compared with


def pattern_sparse(draw):
    return draw.between(draw.low, draw.high)


def pattern_all_accepted(draw):
    return draw.between(draw.low, draw.high)


def pattern_last_token(draw):
    return draw.between(draw.low, draw.high)


def pattern_first_tokens(draw):
    """For timed calls. `prepare` makes these tokens equally likely, so any of them is valid."""
    return draw.between(0, min(draw.high, _FIRST_TOKENS - 1))


def _distributions(tokens, draft, target, rng, pattern):
    """A row for each position. The target has a heavy token where the draft has none."""
    count, V = draft.shape
    row = np.arange(count)[:, None]
    if pattern == "sparse":
        support = rng.integers(V, size=(count, _SUPPORT))
        draft, target = np.zeros((2, count, V), np.float32)
        draft[row, support], target[row, support] = rng.random((2, *support.shape))
    else:
        draft, target = draft.copy(), target.copy()
    draft[row, tokens] = rng.uniform(0.2, 1, tokens.shape)
    target[row, tokens] = rng.random(tokens.shape)
    if pattern == "sparse":
        target[row, tokens] *= rng.random(tokens.shape) < 0.8
    peaks = rng.integers(V, size=(count, _PEAKS))
    if pattern == "first_tokens":
        peaks = peaks.clip(min(_FIRST_TOKENS, V - 1), V - 2)
    if pattern == "last_token":
        peaks[:, 0] = V - 1
    for rows, places in ((draft, (peaks + 1) % V), (target, peaks)):
        if pattern == "first_tokens":
            rows[:, :_FIRST_TOKENS] = rows[:, :1] + 0.2
        rows[row, places] += (rows.sum(axis=1, keepdims=True) + 1) / _PEAKS
        rows /= rows.sum(axis=1, keepdims=True, dtype=np.float64).astype(np.float32)
    return draft, target


def _ratios(tokens, draft, target):
    p, q = (np.take_along_axis(rows, tokens[..., None], 2)[..., 0] for rows in (draft, target))
    return np.minimum(q.astype(np.float64) / p, 1)


def _accepted(ratios, samples):
    return np.cumprod(samples[:, :-1] < ratios, axis=1).sum(axis=1)


def _weights(draft, target, accepted):
    """What one sequence draws from."""
    if accepted == len(target):
        return target[-1].astype(np.float64)
    return np.maximum(target[accepted].astype(np.float64) - draft[accepted], 0)


def _safe_sample(weights, rng, last):
    """A sample that draws the same token with any rounding, and often only just."""
    weights = weights[weights > 0]
    total = weights.sum()
    # The running sum and the total each round once for each term, and the inputs' totals are only
    # close to 1.
    margin = 2 * (len(weights) + 16) * FLOAT32 + 64 * FLOAT32 / total
    ends, widths = np.cumsum(weights) / total, weights / total
    safe = np.flatnonzero(widths > 2 * margin)
    token = safe[-1] if last else rng.choice(safe)
    return ends[token] - margin - np.clip(rng.uniform(-1, 2), 0, 1) * (widths[token] - 2 * margin)


def prepare(draft_tokens, draft_probs, target_probs, B, T, V, rng, pattern):
    """Make real distributions, and keep every sample away from the edge of its decision."""
    flat = (values.reshape(B * T, -1) for values in (draft_tokens, draft_probs, target_probs))
    draft, target = (rows.reshape(B, T, V) for rows in _distributions(*flat, rng, pattern))
    if pattern == "all_accepted":
        draft = target = (draft + target) / 2
    ratios = _ratios(draft_tokens, draft, target)

    wanted = rng.random((B, T)) > 1 / (T + 1)
    accept = (wanted & (ratios > _MARGIN)) | (ratios > 0.9)
    chance = rng.random((B, T))
    below = chance * (ratios - _MARGIN)
    above = ratios + _MARGIN + chance * (1 - 2 * _MARGIN - ratios)
    samples = np.zeros((B, T + 1), np.float32)
    samples[:, :T] = np.where(accept, below, above)
    samples[:, :T][(ratios == 0) & wanted] = 0  # the one tie, which is exact
    for b, accepted in enumerate(_accepted(ratios, samples)):
        weights = _weights(draft[b], target[b], accepted)
        samples[b, T] = _safe_sample(weights, rng, pattern == "last_token")
    return {"draft_probs": draft, "target_probs": target, "uniform_samples": samples}


def reference(draft_tokens, draft_probs, target_probs, uniform_samples, V):
    output = np.zeros(uniform_samples.shape, np.int64)
    ratios = _ratios(draft_tokens, draft_probs, target_probs)
    for b, accepted in enumerate(_accepted(ratios, uniform_samples)):
        sums = np.cumsum(_weights(draft_probs[b], target_probs[b], accepted))
        output[b, :accepted] = draft_tokens[b, :accepted]
        output[b, accepted] = min(np.searchsorted(sums, uniform_samples[b, -1] * sums[-1]), V - 1)
    return {"output_tokens": output}
