"""Answers with their bounds, for the layers that several problems are built on.

All take float64 arrays.
"""

from collections.abc import Sequence

import numpy as np

from judge.problem.patterns import Values
from judge.problem.tolerance import FLOAT32, Approx, all_whole, summed

_DIRECT_PRODUCTS = 1 << 26  # beyond this many, a correlation goes through the FFT
_SCORES_AT_ONCE = 1 << 18
_QUERIES_AT_ONCE = 64  # at least, so that the products are not limited by memory
_LOST_WEIGHTS = 1e-30  # what the attention weights that underflow float32 can add up to
_BLOCK_MARGIN = 12


def normalized(input: Values, axis: int, scale: Values, shift: Values, eps: float) -> Approx:
    """Mean 0 and biased variance 1 along `axis` of a matrix, then scaled and shifted.

    The bound admits a variance taken as mean(x * x) - mean(x) ** 2. `input` is overwritten.
    """
    length = input.shape[axis]
    mean = input.mean(axis, keepdims=True)
    input -= mean
    squares = np.einsum(input, [0, 1], input, [0, 1], [1 - axis])
    variance = squares.reshape(mean.shape) / length
    mean_square = variance + mean**2
    slack = (length + 8) * FLOAT32
    lowest = np.maximum(variance - 3 * slack * mean_square, 0) + eps
    highest = variance + 3 * slack * mean_square + eps
    stretch = np.sqrt(highest / lowest) - 1 + 16 * FLOAT32
    drift = slack * np.sqrt(mean_square / lowest)  # the mean's error, in deviations

    input /= np.sqrt(variance + eps)
    bound = np.abs(input, dtype=np.float32)
    bound *= stretch.astype(np.float32)
    bound += drift.astype(np.float32)
    bound *= np.abs(scale, dtype=np.float32)
    input *= scale
    input += shift
    bound += 4 * FLOAT32 * np.abs(shift, dtype=np.float32)
    return Approx(input, absolute=bound)


def correlated(image: Values, kernel: Values) -> Approx:
    """The sum of products at each position where the unflipped `kernel` lies within `image`."""
    rows, cols = (outer - inner + 1 for outer, inner in zip(image.shape, kernel.shape, strict=True))
    whole = all_whole(image, kernel)
    if rows * cols * kernel.size <= _DIRECT_PRODUCTS:
        value, magnitude = np.zeros((2, rows, cols))
        for (row, col), tap in np.ndenumerate(kernel):
            products = tap * image[row : row + rows, col : col + cols]
            value += products
            magnitude += np.abs(products)
        return summed(value, magnitude, kernel.size, whole=whole)
    padded = [-(-side // 128) * 128 for side in image.shape]  # a large prime factor is slow
    spectrum = np.fft.rfft2(image, padded)
    spectrum *= np.fft.rfft2(kernel, padded).conj()
    value = np.fft.irfft2(spectrum, padded)[:rows, :cols]
    # The transform's own error is a tiny share of this magnitude, but not of each element's.
    largest = float(np.abs(image).max() * np.abs(kernel).sum())
    return summed(np.rint(value) if whole else value, largest, kernel.size, whole=whole)


def attended(
    Q: Values,
    K: Values,
    V: Values,
    *,
    causal: bool = False,
    window: int | None = None,
    sinks: int = 0,
    slope: float = 0.0,
) -> Approx:
    """softmax(Q K^T / sqrt(d) + slope * (i - j)) V for one head, over the keys j that query i sees.

    If `causal`, it sees no key after i. With a `window`, it sees only the keys at most that far
    from i, and the first `sinks` keys. Every query must see some key.
    """
    keys, d = K.shape
    Q = Q / np.sqrt(d)
    both = np.hstack([V, np.abs(V)])
    averages, terms = np.empty((len(Q), both.shape[1])), np.full((len(Q), 1), keys)
    before = len(Q) if window is None else window
    after = 0 if causal else keys if window is None else window
    step = max(_QUERIES_AT_ONCE, _SCORES_AT_ONCE // keys if window is None else 0)
    for first in range(0, len(Q), step):
        rows = slice(first, first + step)
        start, end = max(0, first - before), min(keys, first + step + after)
        i, j = np.arange(len(Q))[rows, None], np.r_[: min(sinks, start), start:end]
        seen = j if sinks else slice(start, end)  # a slice copies nothing
        scores = Q[rows] @ K[seen].T
        if slope:
            scores += slope * (i - j)
        if causal or window is not None:
            hidden = (j > i + after) | ((j < i - before) & (j >= sinks))
            scores[hidden] = -np.inf
            terms[rows] = len(j) - hidden.sum(axis=1, keepdims=True)
        scores -= scores.max(axis=1, keepdims=True)
        weights = np.exp(scores, out=scores)
        averages[rows] = weights @ both[seen] / weights.sum(axis=1, keepdims=True)
    value, magnitude = np.hsplit(averages, 2)
    # An exponential turns a score's absolute error into a relative one, in the weight and in the
    # total. Each key then costs an addition and a rescaling in both of the sums.
    largest_score = np.linalg.norm(Q, axis=1, keepdims=True) * np.linalg.norm(K, axis=1).max()
    largest_bias = abs(slope) * max(len(Q), keys)
    roundings = 128 + 4 * terms + 2 * (d + 16) * largest_score + 12 * largest_bias
    return Approx(value, absolute=roundings * FLOAT32 * magnitude + _LOST_WEIGHTS)


def residual_sum(parts: Sequence[Values], additions: int) -> Approx:
    """A transformer block's input plus its branches, each a matrix with a row for each token.

    `additions` is the total length of the sums on the way from an input to an output. A worst case
    through all of them would allow almost anything, so this bound is statistical. Weights of random
    sign make the roundings independent, and mix them evenly over a row. An error is then about
    sqrt(additions) roundings of the row's typical size, and several times that is allowed. It does
    not hold if a softmax is sharp, or if a norm cancels a large mean.
    """
    typical = sum(np.sqrt(np.mean(part**2, axis=1, keepdims=True)) for part in parts)
    bound = _BLOCK_MARGIN * np.sqrt(additions) * FLOAT32 * typical
    return Approx(np.sum(parts, axis=0), absolute=bound)
