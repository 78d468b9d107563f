import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

WIDEN = False
CERTAIN = 70  # from this z on, a loss is below NEGLIGIBLE
NEGLIGIBLE = 1e-30


def pattern_learned(draw):
    return draw.between(-2, 0)


def prepare(rejected_logps, beta, B, rng, pattern):
    """Only the ends and a few other pairs have a loss, which keeps the bound small."""
    if pattern != "learned":
        return {}
    places = np.append(rng.integers(B, size=128), [0, B - 1])
    unlikely = np.full(B, -1500, np.float32)
    unlikely[places] = rejected_logps[places]
    return {"rejected_logps": unlikely, "beta": max(beta, 0.1)}


def logits(chosen, rejected, chosen_ref, rejected_ref, beta):
    z = np.subtract(chosen, rejected, dtype=np.float64)
    z -= chosen_ref
    z += rejected_ref
    z *= beta
    return z


def reference(chosen_logps, rejected_logps, chosen_ref_logps, rejected_ref_logps, beta, B):
    inputs = chosen_logps, rejected_logps, chosen_ref_logps, rejected_ref_logps
    z = logits(*inputs, beta)
    used = np.flatnonzero(z < CERTAIN)
    z = z[used]
    losses = np.logaddexp(0, -z)
    # The four inputs may be combined in any order, and each step rounds.
    drift = 6 * FLOAT32 * beta * sum(np.abs(values[used], dtype=np.float64) for values in inputs)
    bound = (np.logaddexp(0, drift - z) - losses).sum()
    # Rounding 1 + exp(-|z|) and taking __logf of it cost an absolute error, however small the loss.
    bound += 16 * FLOAT32 * used.size + (used.size + 12) * FLOAT32 * losses.sum()
    return {"output": Approx(losses.sum() / B, absolute=bound / B + NEGLIGIBLE)}


def mistakes(chosen_logps, rejected_logps, chosen_ref_logps, rejected_ref_logps, beta):
    z = logits(chosen_logps, rejected_logps, chosen_ref_logps, rejected_ref_logps, beta)
    yield (
        "This is the mean of log(1 + exp(z)).",
        "The sign of z is reversed. A pair's loss is log(1 + exp(-z)).",
        {"output": np.logaddexp(0, z).mean()},
    )
    yield (
        "This is the sum of the losses.",
        "Divide it by B.",
        {"output": np.logaddexp(0, -z).sum()},
    )
