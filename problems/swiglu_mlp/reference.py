import numpy as np

from judge.problem.tolerance import FLOAT32, Approx, all_whole

STEEPEST = 1.1  # slope of SiLU
UNDERFLOW = 1e-28  # what values below float32's range can add up to, after both layers


def pattern_small(draw):
    return draw.between(-0.5, 0.5)


def silu(z):
    return z / (1 + np.exp(-z))


def projected(x, W):
    """x W, and its error in float32. Within the limits, sums of whole numbers are exact."""
    error = 0.0 if all_whole(x, W) else (len(W) + 4) * FLOAT32 * (abs(x) @ abs(W))
    return x @ W, error


def reference(x, W_gate, W_up, W_down, d_ffn):
    (gate, gate_error), (up, up_error) = projected(x, W_gate), projected(x, W_up)
    active = silu(gate)
    active_error = STEEPEST * gate_error + 16 * FLOAT32 * abs(gate)
    hidden = active * up
    error = active_error * (abs(up) + up_error) + abs(active) * up_error
    error += (d_ffn + 8) * FLOAT32 * (abs(hidden) + error)
    return {"output": Approx(hidden @ W_down, absolute=error @ abs(W_down) + UNDERFLOW)}


def mistakes(x, W_gate, W_up, W_down):
    gate, up = x @ W_gate, x @ W_up
    yield (
        "SiLU was applied to up, not to gate.",
        "hidden is SiLU(gate) * up.",
        {"output": (gate * silu(up)) @ W_down},
    )
    yield (
        "The gate went through a sigmoid, not through SiLU.",
        "SiLU(g) is g times the sigmoid of g.",
        {"output": (up / (1 + np.exp(-gate))) @ W_down},
    )
