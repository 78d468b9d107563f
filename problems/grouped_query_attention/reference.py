import numpy as np

from judge.problem.layers import attended
from judge.problem.mistakes import missed_rescaling
from judge.problem.tolerance import Approx


def pattern_opposed(draw):
    return draw.between(6, 10)


def prepare(K, pattern):
    """Make every score very negative."""
    return {"K": -K} if pattern == "opposed" else {}


def groups(Q, K, V):
    """The query heads of a group act as one head with more queries."""
    return list(zip(Q.reshape(len(K), -1, Q.shape[2]), K, V, strict=True))


def reference(Q, K, V):
    answers = [attended(*group) for group in groups(Q, K, V)]
    value = np.ravel([answer.value for answer in answers])
    return {"output": Approx(value, absolute=np.ravel([answer.absolute for answer in answers]))}


def mistakes(Q, K, V, num_q_heads, num_kv_heads):
    in_turn = np.arange(num_q_heads) % num_kv_heads
    yield (
        "This is the answer that results if query head h uses head h % num_kv_heads of K and V.",
        "Consecutive query heads share a head. Use h / (num_q_heads / num_kv_heads).",
        reference(Q, K[in_turn], V[in_turn]),
    )
    yield from missed_rescaling(groups(Q, K, V), np.ravel)
