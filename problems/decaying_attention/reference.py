import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

CHUNK = 128
UNDERFLOW = 1e-30


def pattern_slow_decay(draw):
    return draw.between(*draw.ordinary())


def pattern_fast_decay(draw):
    return draw.between(*draw.ordinary())


def pattern_no_decay(draw):
    return draw.between(*draw.ordinary())


def prepare(seq_len, rng, pattern):
    slow = 1 - rng.uniform(2, 8) / max(seq_len, 32)  # the first token still reaches the last
    gammas = {"slow_decay": slow, "fast_decay": rng.uniform(0.01, 0.1), "no_decay": 1}
    return {"gamma": gammas[pattern]} if pattern in gammas else {}


def decayed(Q, K, V, gamma):
    """A chunk at a time. `state` sums up the tokens before the chunk."""
    steps = np.arange(min(CHUNK, len(Q)))[:, None]
    powers = np.tril(gamma ** abs(steps - steps.T))
    output, state = np.empty_like(V), np.zeros((K.shape[1], V.shape[1]))
    for first in range(0, len(Q), CHUNK):
        q, k, v = (array[first : first + CHUNK] for array in (Q, K, V))
        n = len(q)
        inside = (q @ k.T * powers[:n, :n]) @ v
        output[first : first + n] = inside + gamma * powers[:n, :1] * (q @ state)
        state = gamma**n * state + (k.T * powers[n - 1, :n]) @ v
    return output / np.sqrt(K.shape[1])


def reference(Q, K, V, seq_len, d_model, gamma):
    value = decayed(Q, K, V, gamma)
    Q, K, V = abs(Q), abs(K), abs(V)
    rate = -np.log(gamma)
    # A power by repeated multiplication, or by __expf and __logf, is the exact power of a gamma
    # that is a few roundings off.
    highest = decayed(Q, K, V, gamma * (1 + 8 * (1 + rate) * FLOAT32))
    # A term that has decayed by e^-20 is less than a rounding, so it may be lost or left out.
    terms = np.minimum(np.arange(1, seq_len + 1), 20 / max(rate, 1e-9))[:, None]
    largest_term = (Q @ K.max(axis=0))[:, None] * V.max(axis=0) / np.sqrt(d_model)
    rounding = FLOAT32 * ((32 + d_model + terms) * highest + largest_term)
    return {
        "output": Approx(value, absolute=highest - decayed(Q, K, V, gamma) + rounding + UNDERFLOW)
    }


def mistakes(Q, K, V, d_model, gamma):
    right = decayed(Q, K, V, gamma)
    yield (
        "This is the answer that results if the scores are not scaled.",
        "Divide each dot product by sqrt(d_model).",
        {"output": right * np.sqrt(d_model)},
    )
    yield (
        "This is the answer that results if every power of gamma is one too high.",
        "A token's own factor is gamma^0 = 1.",
        {"output": right * gamma},
    )
