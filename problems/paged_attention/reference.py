import numpy as np

from judge.problem.layers import attended
from judge.problem.tolerance import Approx

WIDEN = False
PAGE = 16


def pattern_nearly_full(draw):
    return draw.between(*draw.ordinary())


def pattern_opposed(draw):
    return draw.between(draw.high * 0.6, draw.high)


def prepare(K, V, B, max_pages, rng, pattern):
    """Assign the pages at random, and fill every slot that holds no token with NaN."""
    room = PAGE * max_pages
    shortest = room - PAGE + 1 if pattern == "nearly_full" else 1
    lengths = rng.integers(shortest, room, B, endpoint=True)
    if pattern == "uniform" and B >= 3:
        lengths[:3] = room, 1, room - PAGE + 1
    table = rng.permutation(B * max_pages).reshape(B, max_pages)
    unused = np.empty((B * max_pages, PAGE), bool)
    unused[table] = (np.arange(room) >= lengths[:, None]).reshape(B, max_pages, PAGE)
    table[unused[table, 0]] = -1
    unused = unused[:, None, :, None]
    return {
        "K": np.where(unused, np.float32("nan"), -K if pattern == "opposed" else K),
        "V": np.where(unused, np.float32("nan"), V),
        "page_table": table,
        "lengths": lengths,
    }


def reference(Q, K, V, page_table, lengths, H):
    value, bound = np.empty((2, *Q.shape))
    for sequence, length in enumerate(lengths):
        entries, slots = np.divmod(np.arange(length), PAGE)
        pages = page_table[sequence, entries]
        for head in range(H):
            rows = Q[sequence, head][None], K[pages, head, slots], V[pages, head, slots]
            answer = attended(*(each.astype(np.float64) for each in rows))
            value[sequence, head], bound[sequence, head] = answer.value[0], answer.absolute[0]
    return {"output": Approx(value, absolute=bound)}
