import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

SPREAD = 64  # the typical size of a scaled sum, so that most outputs are not clamped


def prepare(A, B, K, scale_A, scale_B, zero_point_A, zero_point_B, pattern):
    """Fit scale_C to the sums, as the calibration of a real model does."""
    if pattern == "uniform":  # with large zero points, all long sums are nearly equal
        zero_point_A, zero_point_B = zero_point_A // 16, zero_point_B // 16
    a, b = A.astype(np.float32) - int(zero_point_A), B.astype(np.float32) - int(zero_point_B)
    typical = np.sqrt(K * (a * a).mean() * (b * b).mean() + (K * a.mean() * b.mean()) ** 2)
    return {
        "scale_C": scale_A * scale_B * max(float(typical), 1) / SPREAD,
        "zero_point_A": zero_point_A,
        "zero_point_B": zero_point_B,
    }


def scaled_sums(a, b, scale):
    return a.astype(np.float64) @ b.astype(np.float64) * scale


def reference(A, B, scale_A, scale_B, scale_C, zero_point_A, zero_point_B, zero_point_C):
    scaled = scaled_sums(A - zero_point_A, B - zero_point_B, scale_A * scale_B / scale_C)
    nearest = np.rint(scaled)
    # Scaling in float32, or adding the zero point before rounding, can move a value across a tie.
    near_tie = 0.5 - abs(scaled - nearest) <= 8 * FLOAT32 * (abs(scaled) + 128)
    value = np.clip(nearest + zero_point_C, -128, 127).astype(np.int8)
    return {"C": Approx(value, absolute=near_tie.astype(np.float32))}


def mistakes(A, B, scale_A, scale_B, scale_C, zero_point_A, zero_point_B, zero_point_C):
    scaled = scaled_sums(A - zero_point_A, B - zero_point_B, scale_A * scale_B / scale_C)
    yield (
        "The scaled sums were rounded toward zero.",
        "A cast to int cuts the fraction off. Round with rintf first.",
        {"C": np.clip(np.trunc(scaled) + zero_point_C, -128, 127).astype(np.int8)},
    )
    yield (
        "Results outside the range of int8 wrapped around.",
        "Add zero_point_C, and then clamp to the range from -128 to 127.",
        {"C": (np.rint(scaled).astype(np.int64) + zero_point_C).astype(np.int8)},
    )
