import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

PROMPT, STEPS = 31, 11
OMEGA = 2 * np.pi / 19
SCALE = np.log(10) / (2 * (np.cos(0.3 * OMEGA) - np.cos(0.7 * OMEGA)))
WEIGHTS = (
    *(1000, 0.001, np.cos(10.3 * OMEGA), -np.sin(10.3 * OMEGA), -11000 * 2**0.5),
    *(-12032, 128000, 0.390625, 50 * 2**0.5, -10 * 2**0.5),
)


def pattern_long_carries(draw):
    return draw.between(0, 9)


def prepare(prompts, pattern):
    """Two numbers in the model's format, and the weights with which it adds them.

    With these, the best logit of every step leads by more than float32 can change it.
    """
    prompts = prompts.copy()
    if pattern == "long_carries":
        prompts[:, 20:30] = np.minimum(9, 9 - prompts[:, 1:11] + (prompts[:, 20:30] > 7))
    prompts[:, [0, *range(11, 20), 30]] = 0
    return {"prompts": prompts, "weights": WEIGHTS}


def norm(first, second):
    factor = 1 / np.sqrt((first**2 + second**2) / 2 + 1e-6)
    return first * factor, second * factor


def silu(x):
    return x / (1 + np.exp(-x))


def last_logits(tokens, weights):
    """The logits at the last position of each row, and their bound."""
    w0, w1, q0, q1, v0, a, c, carry, n0, n1 = weights
    digits, last = np.arange(10), tokens[:, -1]
    e0, e1 = w0 - w1 * digits**2, -digits
    h0, h1 = norm(e0, e1)
    query, key = norm(h0 * q0, h0 * q1), norm(h0, 0)[0]
    # After RoPE, a dot product depends only on the distance between the two positions.
    angles = OMEGA * np.arange(tokens.shape[1])[::-1]
    turned = np.outer(query[0], np.cos(angles)) - np.outer(query[1], np.sin(angles))
    scores = SCALE * turned[last] * key[tokens]
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    values = (h1 * v0)[tokens]
    x0, x1 = e0[last], e1[last] + (shares * values).sum(axis=1)
    # A score is at most 2 * SCALE. Its roundings include those of the angles and of __sincosf.
    x1_error = 32 * FLOAT32 * 2 * SCALE * (shares * abs(values)).sum(axis=1)

    h0, h1 = norm(x0, x1)
    gate = h0 * a + h1 * c
    x1 = x1 + carry * h0 * (silu(gate - h0 * c / 1000) - silu(gate))
    # The two gates are large, and they cancel. Both are far from 0, so x1_error does not grow.
    x1_error += 8 * FLOAT32 * abs(carry * h0) * (abs(h0 * a) + abs(h1 * c))

    h0, h1 = norm(x0, x1)
    logits = np.outer(h0 * n0, e0) + np.outer(h1 * n1, e1)
    return logits, 16 * FLOAT32 * abs(logits) + np.outer(x1_error * abs(n1 * h0 / x0), digits)


def decode(prompts, weights, choose):
    tokens = np.pad(prompts, ((0, 0), (0, STEPS)))
    logits, bound = np.empty((2, len(prompts), STEPS, 10))
    for step in range(STEPS):
        logits[:, step], bound[:, step] = last_logits(tokens[:, : PROMPT + step], weights)
        tokens[:, PROMPT + step] = choose(logits[:, step])
    return {"output": Approx(logits, absolute=bound)}


def reference(prompts, weights):
    return decode(prompts, weights, lambda logits: logits.argmax(axis=1))


def mistakes(prompts, weights):
    yield (
        "This is the answer that results if every new token is 0.",
        "After each step, append the digit with the largest logit to the sequence.",
        decode(prompts, weights, lambda logits: 0),
    )
