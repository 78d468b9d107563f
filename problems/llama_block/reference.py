from functools import cache

import numpy as np

from judge.problem.layers import attended, residual_sum

WIDEN = False
WIDTH, HEAD, HEADS, KV_HEADS, HIDDEN = 512, 64, 8, 2, 1408
SHAPES = {
    "gain1": WIDTH,
    "W_q": (WIDTH, WIDTH),
    "W_k": (KV_HEADS * HEAD, WIDTH),
    "W_v": (KV_HEADS * HEAD, WIDTH),
    "W_o": (WIDTH, WIDTH),
    "gain2": WIDTH,
    "W_gate": (HIDDEN, WIDTH),
    "W_up": (HIDDEN, WIDTH),
    "W_down": (WIDTH, HIDDEN),
}


def pattern_faint(draw):
    return draw.between(-0.005, 0.005)


def pattern_zeros(draw):
    return np.zeros(draw.count, np.float32)


def unpack(weights):
    ends = np.cumsum([np.prod(shape) for shape in SHAPES.values()])
    parts = zip(SHAPES.items(), np.split(weights, ends[:-1]), strict=True)
    return {name: part.reshape(shape) for (name, shape), part in parts}


@cache
def model(faint):
    """The cases share two sets of weights, because each set takes 11 MB."""
    rng = np.random.default_rng(int(faint))
    weights = rng.uniform(-0.05, 0.05, sum(map(np.prod, SHAPES.values()))).astype(np.float32)
    for name, part in unpack(weights).items():
        if name.startswith("gain"):
            part[:] = 1 + 3.9 * part
        elif name == "W_o" and faint:
            part *= 0.005  # so that the second norm's epsilon matters too
    return weights


def prepare(seq_len, pattern):
    angles = np.outer(np.arange(seq_len), 10_000 ** -(np.arange(0, HEAD, 2) / HEAD))
    return {"weights": model(pattern == "faint"), "cos": np.cos(angles), "sin": np.sin(angles)}


def norm(rows, gain):
    return rows / np.sqrt(np.mean(rows**2, axis=1, keepdims=True) + 1e-5) * gain


def block(x, weights, cos, sin, *, causal=True, shared=lambda head: head // (HEADS // KV_HEADS)):
    def rope(head):
        low, high = np.hsplit(head, 2)
        return np.hstack([low * cos - high * sin, low * sin + high * cos])

    x, w = x.astype(np.float64), unpack(weights)
    normed = norm(x, w["gain1"])
    Q, K, V = (np.hsplit(normed @ W.T, len(W) // HEAD) for W in (w["W_q"], w["W_k"], w["W_v"]))
    heads = [
        attended(rope(Q[head]), rope(K[shared(head)]), V[shared(head)], causal=causal).value
        for head in range(HEADS)
    ]
    attention = np.hstack(heads) @ w["W_o"].T
    normed = norm(x + attention, w["gain2"])
    gate, up = normed @ w["W_gate"].T, normed @ w["W_up"].T
    mlp = (gate / (1 + np.exp(-gate)) * up) @ w["W_down"].T
    return {"output": residual_sum([x, attention, mlp], 6 * WIDTH + HIDDEN + len(x))}


def reference(x, weights, cos, sin):
    """The bound is statistical; see residual_sum.

    Plain float32 sums, one term after another, use about a tenth of it at the longest sequence.
    Matrices that are rounded to TF32 exceed it about ten times.
    """
    return block(x, weights, cos, sin)


def mistakes(x, weights, cos, sin):
    yield (
        "This is the answer with no causal mask.",
        "Token i attends only to tokens 0 to i.",
        block(x, weights, cos, sin, causal=False),
    )
    yield (
        "This is the answer that results if query head h uses key and value head h % 2.",
        "Consecutive query heads share a head. Use h / 4.",
        block(x, weights, cos, sin, shared=lambda head: head % KV_HEADS),
    )
    yield (
        "This is the answer that results if RoPE turns the wrong way.",
        "A pair (a, b) becomes (a * cos - b * sin, a * sin + b * cos).",
        block(x, weights, cos, -sin),
    )
