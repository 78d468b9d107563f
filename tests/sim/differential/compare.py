"""Deciding whether the simulator's results agree with the GPU's."""

import numpy as np

from .operands import FORMATS


def disagreement(probe, gpu, simulated):
    """A description of the rows that differ, or None."""
    agree = gpu == simulated
    if probe.bound:
        agree |= _within_bound(probe, gpu, simulated)
    rows = np.flatnonzero(~agree.all(axis=0))
    if not rows.size:
        return None
    inputs = probe.inputs()
    examples = (
        f"\n    row {row}: {_hex(inputs[:4, row])} gives {_hex(simulated[:, row])}, "
        f"and {_hex(gpu[:, row])} on the GPU"
        for row in rows[:: -(-rows.size // 3)]
    )
    return f"{probe.name[:100]}: {rows.size} of {gpu.shape[1]} rows differ{''.join(examples)}"


def _hex(values):
    return " ".join(f"{value:x}" for value in values.tolist())


def _within_bound(probe, gpu, simulated):
    """Finite results may differ by the bound, infinities not at all, and NaNs in their payload."""
    name, _, count = probe.results.partition("x")
    exponent_bits, fraction_bits = FORMATS[name]
    width, least_exponent = 1 + exponent_bits + fraction_bits, 2 - (1 << exponent_bits - 1)
    agree = np.ones(gpu.shape, bool)
    for index in range(int(count or 1)):
        with np.errstate(all="ignore"):
            want, got = (
                _floats(bits >> np.uint64(index * width), name) for bits in (gpu, simulated)
            )
            # Subnormal numbers are spaced as the least normal ones, so bounds shrink no further.
            size = np.maximum(abs(want), 2.0**least_exponent)
            exponent = np.frexp(size)[1] - 1
            allowed = probe.bound.ulps * np.ldexp(1.0, exponent - fraction_bits)
            allowed += probe.bound.relative * size + probe.bound.absolute
            close = np.isfinite(want) & (abs(got - want) <= allowed)
        agree &= close | (want == got) | (np.isnan(want) & np.isnan(got))
    return agree


def _floats(bits, name):
    if name == "bf16":
        bits, name = bits << np.uint64(16), "f32"
    size = int(name[1:]) // 8
    return bits.astype(f"u{size}").view(f"f{size}").astype(np.float64)
