import numpy as np

from judge.problem.tolerance import FLOAT32, Approx, all_whole, summed

WIDEN = False
_AT_ONCE = 1 << 16  # elements


def pattern_whole(draw):
    """A column's terms are at most 4 * 8 * 4, so 65,536 of them add up exactly."""
    return draw.rng.integers(int(np.ceil(draw.low)), 5, draw.count, dtype=np.int8)


def pattern_loud_end(draw):
    values = draw.between(-0.05, 0.05) if draw.low < 0 else draw.between(0.5, 2)
    values[-1] = draw.high
    return values


def _row_means(values):
    return values.mean(axis=1, keepdims=True)


def reference(grad_output, input, mean, rstd, weight, N, C):
    grad_input, bound = np.empty((N, C)), np.empty((N, C), np.float32)
    columns = np.zeros((4, C))
    step = _AT_ONCE // C
    for rows in (slice(first, first + step) for first in range(0, N, step)):
        dy, x = grad_output[rows].astype(np.float64), input[rows].astype(np.float64)
        centre, scale = mean[rows, None], rstd[rows, None]
        xhat, g = (x - centre) * scale, dy * weight
        grad_input[rows] = scale * (g - _row_means(g) - xhat * _row_means(g * xhat))
        columns[:2] += np.einsum("ij,ij->j", dy, xhat), dy.sum(axis=0)

        # The same on magnitudes. A solution may multiply x - mean out, so both parts count.
        xhat, g, dy = (np.abs(x) + np.abs(centre)) * scale, np.abs(g), np.abs(dy)
        means = _row_means(g) + xhat * _row_means(g * xhat)
        bound[rows] = FLOAT32 * scale * (16 * g + (C + 16) * means)
        columns[2:] += np.einsum("ij,ij->j", dy, xhat), dy.sum(axis=0)
    whole = all_whole(grad_output, input, mean, rstd)
    return {
        # A flushed subnormal input is then multiplied by the other inputs.
        "grad_input": Approx(grad_input, absolute=bound + np.float32(1e-30)),
        "grad_weight": summed(columns[0], columns[2] + 1e-24, N + 4, whole=whole),
        "grad_bias": summed(columns[1], columns[3] + 1e-24, N, whole=whole),
    }


def mistakes(grad_output, input, mean, rstd, weight):
    scale = rstd[:, None].astype(np.float64)
    xhat, g = (input - mean[:, None]) * scale, grad_output * weight
    means = _row_means(grad_output) + xhat * _row_means(grad_output * xhat)
    yield (
        "This is the answer that results if the two means are taken without the weight.",
        "Both means are over g = grad_output * weight.",
        {"grad_input": scale * (g - means)},
    )
    yield (
        "This is the answer that results if the column sums include the weight.",
        "grad_weight and grad_bias use grad_output itself.",
        {"grad_weight": (g * xhat).sum(axis=0), "grad_bias": g.sum(axis=0)},
    )
