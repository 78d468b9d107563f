import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

_UNDERFLOW = 1e-30  # what the terms whose decay underflows float32 can add up to
_AT_ONCE = 1 << 15  # states, over all the steps that are prepared together


def pattern_small_steps(draw):
    """A small delta, which makes the state decay slowly."""
    return draw.between(0, 0.02) if draw.low == 0 else draw.between(*draw.ordinary())


def reference(u, delta, A, B, C, skip, batch, seq_len, d_state):
    y = skip * u
    error = (d_state + 8) * np.abs(y)
    # Roundings in one step. An exponential turns its argument's error into a relative one.
    per_step = 8 - 4 * delta.max() * A.min(axis=1)
    # The state; the sum of its terms' magnitudes; that sum, with each term times its age.
    last = np.zeros((3, batch, *A.shape))
    steps = max(1, _AT_ONCE // last[0].size)
    for first in range(0, seq_len, steps):
        step, value, b, c = (v[:, first : first + steps].swapaxes(0, 1) for v in (delta, u, B, C))
        decays = np.exp(step[..., None] * A)
        states = np.empty((len(step), *last.shape))
        np.multiply((step * value)[..., None], b[:, :, None], out=states[:, 0])
        np.abs(states[:, 0], out=states[:, 1])
        for state, decay in zip(states, decays, strict=True):
            last *= decay
            state[:2] += last[:2]
            np.add(last[2], state[1], out=state[2])
            last = state.copy()
        y[:, first : first + steps] += (states[:, 0] @ c[..., None])[..., 0].swapaxes(0, 1)
        magnitude, aged = (states[:, 1:] @ np.abs(c)[:, None, :, :, None]).swapaxes(0, 1)[..., 0]
        roundings = (d_state + 8) * magnitude + per_step * aged
        error[:, first : first + steps] += roundings.swapaxes(0, 1)
    return {"y": Approx(y, absolute=error * FLOAT32 + _UNDERFLOW)}


def mistakes(u, delta, A, B, C, skip, batch, seq_len, d_state):
    yield (
        "This is the answer that results if the term skip * u is left out.",
        "Add skip[d] * u[b][t][d] to each output, once.",
        reference(u, delta, A, B, C, 0 * skip, batch, seq_len, d_state),
    )
    if delta.all():
        unscaled = reference(u / delta, delta, A, B, C, 0 * skip, batch, seq_len, d_state)
        yield (
            "This is the answer that results if B * u is not multiplied by delta.",
            "delta is used twice: in the exponential, and as a factor of the new input.",
            {"y": unscaled["y"].value + skip * u},
        )
