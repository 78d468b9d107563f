import numpy as np

from judge.problem.layers import attended
from judge.problem.mistakes import missed_rescaling
from judge.problem.tolerance import Approx


def pattern_opposed(draw):
    return draw.between(6, 10)


def prepare(K, pattern):
    """Make every score very negative."""
    return {"K": -K} if pattern == "opposed" else {}


def heads(*arrays):
    return list(zip(*(array.swapaxes(0, 1) for array in arrays), strict=True))


def reference(Q, K, V):
    answers = [attended(*head) for head in heads(Q, K, V)]
    value = np.stack([answer.value for answer in answers], axis=1)
    bound = np.stack([answer.absolute for answer in answers], axis=1)
    return {"output": Approx(value, absolute=bound)}


def mistakes(Q, K, V, H, D):
    blocks = map(attended, *(array.reshape(H, -1, D) for array in (Q, K, V)))
    yield (
        "This is the answer that results if each head is read as consecutive rows.",
        "The position comes first. Head h of position i starts at (i * H + h) * D.",
        {"output": np.ravel([answer.value for answer in blocks])},
    )
    yield (
        "This is the answer that results if the scores are divided by sqrt(H * D).",
        "Divide by the square root of one head's width, D.",
        reference(Q / H**0.5, K, V),
    )
    yield from missed_rescaling(heads(Q, K, V), lambda outputs: np.stack(outputs, axis=1))
