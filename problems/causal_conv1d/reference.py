import numpy as np

from judge.problem.tolerance import all_whole, summed

WIDEN = False
CHUNK = 1 << 16  # elements; temporaries of this size stay in the cache


def convolve(x, weight, bias, dtype=np.float64):
    _, length, channels = x.shape
    taps, step = weight.T.astype(dtype, order="C"), max(1, CHUNK // channels)
    output = np.empty(x.shape, dtype)
    for sequence, sums in zip(x, output, strict=True):
        for first in range(0, length, step):
            end = min(first + step, length)
            sums[first:end] = bias
            for k, tap in enumerate(taps[:end]):
                start = max(first, k)
                sums[start:end] += tap * sequence[start - k : end - k]
    return output


def reference(x, weight, bias, K):
    largest = float(np.abs(x).max()) * float(np.abs(weight).max()) * K + float(np.abs(bias).max())
    whole = all_whole(x, weight, bias)
    if x.size > CHUNK and whole and largest < 1 << 23:
        exact = convolve(x, weight, bias, np.float32)  # no partial sum can round
        return {"output": summed(exact, largest, K + 1, whole=True)}
    magnitude = convolve(np.abs(x), np.abs(weight), np.abs(bias))
    return {"output": summed(convolve(x, weight, bias), magnitude, K + 1, whole=whole)}


def mistakes(x, weight, bias, B, D):
    yield (
        "This is the answer that results if the taps are in reverse order.",
        "Tap 0 multiplies the current position, and tap K - 1 the oldest.",
        {"output": convolve(x, weight[:, ::-1], bias)},
    )
    if B > 1:
        yield (
            "This is the answer that results if each sequence continues the one before it.",
            "Every sequence starts with no history. Skip a tap if l - k is negative.",
            {"output": convolve(x.reshape(1, -1, D), weight, bias).reshape(x.shape)},
        )
