import numpy as np

from judge.problem.tolerance import FLOAT32, Approx


def pattern_tone(draw):
    return draw.between(-0.5, 0.5)


def pattern_impulse(draw):
    values = np.zeros(draw.count)
    values[draw.rng.integers(draw.count)] = draw.rng.uniform(1, 2)
    return values


def joined(pairs):
    return pairs[..., 0] + 1j * pairs[..., 1]


def split(values):
    return np.stack([values.real, values.imag], axis=-1)


def prepare(signal, N, rng, pattern):
    if pattern != "tone":
        return {}
    tone = split(np.exp(2j * np.pi * rng.integers(N) * np.arange(N) / N))
    return {"signal": np.clip(signal + tone, -10, 10)}


def reference(signal, N):
    spectrum = np.fft.fft(joined(signal))
    # Each stage of an FFT has a twiddle factor, which may come from __sincosf. A direct sum has N
    # roundings instead, which are independent because no signal here is constant.
    roundings = 64 * np.log2(2 * N) + 8 * np.sqrt(N)
    return {"spectrum": Approx(split(spectrum), absolute=roundings * FLOAT32 * abs(spectrum).max())}


def with_float_angles(n):
    """The matrix of the transform, if each angle is rounded to float32 without being reduced."""
    angles = (-2 * np.pi * np.outer(np.arange(n), np.arange(n)) / n).astype(np.float32)
    return np.cos(angles) + 1j * np.sin(angles)


def mistakes(signal, N):
    values = joined(signal)
    yield (
        "The exponent has the wrong sign.",
        "The forward transform uses exp(-2 pi i k n / N).",
        {"spectrum": split(np.fft.ifft(values) * N)},
    )
    yield (
        "The result was divided by N.",
        "The forward transform is not scaled.",
        {"spectrum": split(np.fft.fft(values) / N)},
    )
    padded = np.fft.fft(values, 1 << (N - 1).bit_length())
    yield (
        "The signal was padded with zeros to a power of two.",
        "A longer transform has other frequencies. Use the direct sum or Bluestein's method.",
        {"spectrum": split(padded[:N])},
    )
    if N <= 1100:  # a larger matrix would take too long
        yield (
            "The angles grew to many turns, and lost their precision in a float.",
            "Reduce the product of the indices modulo the length, as an integer.",
            {"spectrum": split(with_float_angles(N) @ values)},
        )
