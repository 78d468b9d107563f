import numpy as np

from judge.problem.layers import attended
from judge.problem.tolerance import Approx

WIDEN = False


def pattern_needles(draw):
    return draw.between(*draw.ordinary())


def pattern_opposed(draw):
    return draw.between(6, 10)


def prepare(Q, K, H, N, d, rng, pattern):
    """Among many ordinary keys, a lost one would not show. So a few get most of the weight."""
    if pattern != "needles":
        return {"K": -K} if pattern == "opposed" else {}
    K = K.copy()
    for head in range(H):
        places = [0, N - 1, *rng.integers(N, size=6)]
        scores = np.log(N) + rng.uniform(0, 2, (len(places), 1))
        direction = np.sign(Q[head]) * np.sqrt(d) / max(abs(Q[head]).sum(), 0.1)
        K[head, places] = np.clip(scores * direction, -10, 10)
    return {"K": K}


def reference(Q, K, V):
    heads = zip(Q[:, None], K, V, strict=True)
    answers = [attended(*(array.astype(np.float64) for array in head)) for head in heads]
    value = np.vstack([answer.value for answer in answers])
    return {"output": Approx(value, absolute=np.vstack([answer.absolute for answer in answers]))}


def mistakes(Q, K, V, N):
    for length in (length for length in (32, 64, 128, 256, 512, 1024) if length < N < 9 * length):
        slices = (slice(first, first + length) for first in range(0, N, length))
        averages = [reference(Q, K[:, keys], V[:, keys])["output"].value for keys in slices]
        yield (
            "This is the answer that results if every slice of keys gets the same share.",
            "A slice's share is its sum of exp(score), divided by the sum over all the slices.",
            {"output": np.mean(averages, axis=0)},
        )
