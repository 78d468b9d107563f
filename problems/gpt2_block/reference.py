from functools import cache

import numpy as np

from judge.problem.layers import attended, residual_sum

WIDEN = False
WIDTH, HEADS, HIDDEN = 768, 12, 3072
SHAPES = {
    "gain1": WIDTH,
    "shift1": WIDTH,
    "W_qkv": (WIDTH, 3 * WIDTH),
    "b_qkv": 3 * WIDTH,
    "W_attn": (WIDTH, WIDTH),
    "b_attn": WIDTH,
    "gain2": WIDTH,
    "shift2": WIDTH,
    "W_up": (WIDTH, HIDDEN),
    "b_up": HIDDEN,
    "W_down": (HIDDEN, WIDTH),
    "b_down": WIDTH,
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
    """The cases share two sets of weights, because each set takes 28 MB."""
    rng = np.random.default_rng(int(faint))
    weights = rng.uniform(-0.05, 0.05, sum(map(np.prod, SHAPES.values()))).astype(np.float32)
    for name, part in unpack(weights).items():
        if name.startswith("gain"):
            part[:] = 1 + 3.9 * part
        elif name.endswith("_attn") and faint:
            part *= 0.005  # so that the second norm's epsilon matters too
        elif part.ndim == 1:
            part *= 1.9
    return weights


def prepare(pattern):
    return {"weights": model(pattern == "faint")}


def gelu(x):
    return 0.5 * x * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x * x * x)))


def block(x, weights, *, causal=False, ddof=0):
    def norm(rows, gain, shift):
        variance = rows.var(axis=1, ddof=ddof, keepdims=True)
        return (rows - rows.mean(axis=1, keepdims=True)) / np.sqrt(variance + 1e-5) * gain + shift

    x, w = x.astype(np.float64), unpack(weights)
    qkv = np.hsplit(norm(x, w["gain1"], w["shift1"]) @ w["W_qkv"] + w["b_qkv"], 3 * HEADS)
    heads = [attended(*qkv[head::HEADS], causal=causal).value for head in range(HEADS)]
    attention = np.hstack(heads) @ w["W_attn"] + w["b_attn"]
    hidden = gelu(norm(x + attention, w["gain2"], w["shift2"]) @ w["W_up"] + w["b_up"])
    mlp = hidden @ w["W_down"] + w["b_down"]
    return {"output": residual_sum([x, attention, mlp], 5 * WIDTH + HIDDEN + len(x))}


def reference(x, weights):
    """The bound is statistical; see residual_sum.

    Plain float32 sums, one term after another, use about an eighth of it at the longest sequence.
    Matrices that are rounded to TF32 exceed it about ten times.
    """
    return block(x, weights)


def mistakes(x, weights):
    yield (
        "This is the answer with a causal mask.",
        "In this problem, every token attends to every token.",
        block(x, weights, causal=True),
    )
    yield (
        "This is the answer that results if the variance is divided by 767.",
        "Layer norm divides by the number of features, 768.",
        block(x, weights, ddof=1),
    )
