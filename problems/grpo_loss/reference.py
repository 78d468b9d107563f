import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

WIDEN = False
DENSE_TOKENS = 1 << 16  # the most that the pattern `sparse` gives an advantage


def pattern_sparse(draw):
    """Zero except at the ends and a few other places, where the penalty is then large."""
    values = np.zeros(draw.count, np.float32)
    places = np.append(draw.rng.integers(draw.count, size=64), [0, draw.count - 1])
    values[places] = draw.rng.uniform(-8, -7, places.size)
    return values


def pattern_tied(draw):
    return draw.between(*draw.ordinary())


def prepare(rewards, log_pi, beta, B, G, S, rng, pattern):
    """Rewards are multiples of 1/4, so that a group is either tied or clearly spread."""
    rewards, replaced = np.rint(rewards * 4) / 4, {}
    if pattern == "tied":
        rewards[::2] = rewards[::2, :1]
    if pattern == "sparse":
        # Most groups are tied, and most tokens add exactly zero. That keeps the bound small.
        spread = np.append(B - 1, rng.permutation(B - 1))[: DENSE_TOKENS // (G * S)]
        rewards[:] = 0
        rewards[spread] = rng.integers(-8, 9, (spread.size, G)) / 4
        log_pi_old, log_ref = np.zeros((2, *log_pi.shape), np.float32)
        log_pi_old[spread] = rng.uniform(-2, 0, (spread.size, G, S))
        replaced = {"log_pi_old": log_pi_old, "log_ref": log_ref, "beta": max(beta, 0.5)}
    # In a tied group, the least error in the mean would be divided by 1e-8. So allow a tie only
    # where every way to take the mean is exact.
    if G.bit_count() > 1:
        rewards[np.ptp(rewards, axis=1) == 0] = 0
    return {"rewards": rewards, **replaced}


def advantages_of(rewards, ddof=0):
    deviations = rewards - rewards.mean(axis=1, keepdims=True, dtype=np.float64)
    return deviations / (deviations.std(axis=1, keepdims=True, ddof=ddof) + 1e-8)


def advantage_errors(rewards, advantages):
    """They admit a variance taken as mean(x * x) - mean(x) ** 2."""
    variance = rewards.var(axis=1, keepdims=True, dtype=np.float64)
    mean_square = np.square(rewards, dtype=np.float64).mean(axis=1, keepdims=True)
    cancelled = np.divide(mean_square, variance, out=np.zeros_like(variance), where=variance > 0)
    slack = (rewards.shape[1] + 8) * FLOAT32
    return slack * (np.sqrt(cancelled) + 2 * cancelled * np.abs(advantages))


def weights(advantages, log_pi, log_pi_old, clip_eps):
    """The ratio or the clipped ratio, whichever gives the smaller objective."""
    ratio = np.exp(np.subtract(log_pi, log_pi_old, dtype=np.float64))
    return np.where(
        advantages > 0, np.minimum(ratio, 1 + clip_eps), np.maximum(ratio, 1 - clip_eps)
    )


def reference(rewards, log_pi, log_pi_old, log_ref, clip_eps, beta):
    advantages = advantages_of(rewards)
    errors = advantage_errors(rewards, advantages)
    used = np.nonzero((log_ref != log_pi) | errors.any(axis=1)[:, None, None])
    advantage, error = advantages[used[:2]], errors[used[:2]]
    new, old, ref = (values[used].astype(np.float64) for values in (log_pi, log_pi_old, log_ref))
    weight, d = weights(advantage, new, old, clip_eps), ref - new
    total = (beta * (np.expm1(d) - d) - weight * advantage).sum()
    # An exponential turns the absolute error of its argument into a relative one. The penalty
    # cancels near d = 0, so its bound comes from the magnitudes of its three parts.
    roundings = d.size + 24 + 4 * (np.abs(new) + np.maximum(np.abs(old), np.abs(ref)))
    magnitudes = weight * np.abs(advantage) + beta * (np.exp(d) + np.abs(d) + 1)
    bound = FLOAT32 * (roundings * magnitudes).sum() + (error * weight).sum()
    return {"output": Approx(total / log_pi.size, absolute=bound / log_pi.size)}


def mistakes(rewards, log_pi, log_pi_old, log_ref, clip_eps, beta):
    def loss(advantages, d, sign=1):
        advantages = advantages[:, :, None]
        objective = weights(advantages, log_pi, log_pi_old, clip_eps) * advantages
        return {"output": (sign * beta * (np.expm1(d) - d) - objective).mean()}

    d = np.subtract(log_ref, log_pi, dtype=np.float64)
    yield (
        "This is the answer that results if the variance is divided by G - 1.",
        "Divide it by G.",
        loss(advantages_of(rewards, ddof=1), d),
    )
    yield (
        "This is the answer that results if d is log_pi - log_ref.",
        "The penalty uses d = log_ref - log_pi.",
        loss(advantages_of(rewards), -d),
    )
    yield (
        "This is the answer that results if the penalty lowers the loss.",
        "A token adds beta * penalty - objective.",
        loss(advantages_of(rewards), d, sign=-1),
    )
