import numpy as np

from judge.problem.layers import attended
from judge.problem.tolerance import Approx

WIDEN = False


def pattern_needles(draw):
    return draw.between(*draw.ordinary())


def pattern_opposed(draw):
    return draw.between(draw.high * 0.7, draw.high)


def prepare(Q, K_int8, k_scale, num_heads, seq_len, head_dim, rng, pattern):
    """Among many ordinary keys, a lost one would not show. So a few get most of the weight."""
    if pattern != "needles":
        return {"K_int8": np.invert(K_int8)} if pattern == "opposed" else {}
    keys, scales = K_int8 >> 2, k_scale.copy()
    for head in range(num_heads):
        places = [0, seq_len - 1, *rng.integers(seq_len, size=6)]
        scores = np.log(seq_len) + rng.uniform(1, 3, len(places))
        dot = 100 * max(abs(Q[head]).sum(), 0.1) / np.sqrt(head_dim)
        keys[head, places] = 100 * np.sign(Q[head])
        scales[head, places] = np.clip(scores / dot, 0.005, 0.1)
    return {"K_int8": keys, "k_scale": scales}


def reference(Q, K_int8, V_int8, k_scale, v_scale):
    Q, k_scale, v_scale = (array.astype(np.float64) for array in (Q, k_scale, v_scale))
    answers = [
        attended(Q[h, None], K_int8[h] * k_scale[h, :, None], V_int8[h] * v_scale[h, :, None])
        for h in range(len(Q))
    ]
    value = np.vstack([answer.value for answer in answers])
    return {"output": Approx(value, absolute=np.vstack([answer.absolute for answer in answers]))}


def mistakes(Q, K_int8, V_int8, k_scale, v_scale):
    yield (
        "This is the answer that results if the bytes are read as unsigned.",
        "Cast each byte to int8_t before you convert it to float.",
        reference(Q, K_int8.view(np.uint8), V_int8.view(np.uint8), k_scale, v_scale),
    )
    yield (
        "This is the answer that results if the values are not scaled.",
        "Multiply the value of token t by v_scale[h][t].",
        reference(Q, K_int8, V_int8, k_scale, np.ones_like(v_scale)),
    )
