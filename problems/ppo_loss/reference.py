import numpy as np

from judge.problem.tolerance import EXACT_FLOAT32, FLOAT32, Approx, all_whole

WIDEN = False


def pattern_sparse(draw):
    """Advantages that are zero except at the ends and a few other places, so bounds are small."""
    if draw.high <= 0:  # a log probability
        return draw.between(-2, 0)
    values = np.zeros(draw.count, np.float32)
    places = np.append(draw.rng.integers(draw.count, size=128), [0, draw.count - 1])
    values[places] = draw.rng.uniform(1, 2, places.size) * draw.rng.choice([-1, 1], places.size)
    return values


def pattern_unchanged(draw):
    """Every ratio is 1, and the advantages are whole numbers that add up exactly."""
    if draw.high <= 0:
        return np.zeros(draw.count, np.float32)
    table = np.array([1, 1, -1] + [0] * (draw.count >> 22), np.int8)
    return table[draw.rng.integers(table.size, size=draw.count, dtype=np.uint8)]


def ratios(log_pi, log_pi_old, clip_eps):
    ratio = np.exp(np.subtract(log_pi, log_pi_old, dtype=np.float64))
    return ratio, np.clip(ratio, 1 - clip_eps, 1 + clip_eps)


def reference(advantages, log_pi, log_pi_old, clip_eps):
    tokens = advantages.size
    # A solution may divide each partial sum by B * S, and only a power of two keeps that exact.
    exact = tokens.bit_count() == 1 and not log_pi.any() and not log_pi_old.any()
    if exact and all_whole(advantages):
        magnitude = np.abs(advantages).sum(dtype=np.float64)
        if magnitude <= EXACT_FLOAT32:
            bound = min(0.25, 24 * FLOAT32 * magnitude) / tokens
            loss = -advantages.sum(dtype=np.float64) / tokens
            return {"output": Approx(loss, absolute=bound, relative=4 * FLOAT32)}
    used = advantages != 0
    advantages, log_pi, log_pi_old = advantages[used], log_pi[used], log_pi_old[used]
    ratio, clipped = ratios(log_pi, log_pi_old, clip_eps)
    terms = np.minimum(ratio * advantages, clipped * advantages)
    # An exponential turns the absolute error of its argument into a relative one.
    roundings = terms.size + 24 + 4 * (np.abs(log_pi) + np.abs(log_pi_old))
    bound = FLOAT32 * (roundings * np.abs(terms)).sum()
    return {"output": Approx(-terms.sum() / tokens, absolute=bound / tokens)}


def mistakes(advantages, log_pi, log_pi_old, clip_eps):
    ratio, clipped = ratios(log_pi, log_pi_old, clip_eps)
    yield (
        "This is the mean objective, with the wrong sign.",
        "The loss is minus the mean.",
        {"output": np.minimum(ratio * advantages, clipped * advantages).mean()},
    )
    yield (
        "This is the answer that results if the minimum is taken before the multiplication.",
        "A negative advantage reverses the order. Take the minimum of the two products.",
        {"output": -(np.minimum(ratio, clipped) * advantages).mean()},
    )
    yield (
        "This is the answer that results if the clipped ratio is always used.",
        "Use the smaller of ratio * advantage and clipped * advantage.",
        {"output": -(clipped * advantages).mean()},
    )
