import numpy as np

from judge.problem.tolerance import rounded


def pattern_loud_end(draw):
    """The last square outweighs the rest of its row, so losing it shows in a row of any length."""
    values = draw.between(-0.05, 0.05)
    values[-1] = draw.high
    return values


def pattern_faint(draw):
    """A mean square near eps, where it matters most how eps is used."""
    return draw.between(-0.004, 0.004)


def _rms(rows, eps):
    return np.sqrt(np.einsum("ij,ij->i", rows, rows) / rows.shape[1] + eps)[:, None]


def reference(x, residual, weight, C, eps):
    x += residual
    x /= _rms(x, eps)
    x *= weight
    # The square root halves the relative error of the sum of C squares.
    return {"out": rounded(x, C / 2 + 16)}


def mistakes(x, residual, weight, eps):
    yield (
        "This is the answer that results if the mean square is taken of x alone.",
        "Add the residual first, and square the sum.",
        {"out": (x + residual) / _rms(x, eps) * weight},
    )
    yield (
        "This is the answer that results if the residual is added after the normalization.",
        "Add the residual first, and normalize the sum.",
        {"out": x / _rms(x, eps) * weight + residual},
    )
