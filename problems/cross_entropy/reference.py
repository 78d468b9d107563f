import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

WIDEN = False


def pattern_widening(draw):
    """The spread grows from row to row, so that skipping some rows changes the mean loss."""
    values = draw.between(draw.low, draw.high)
    values *= np.linspace(0.1, 1, draw.count, dtype=np.float32)
    return values


def reference(logits, labels, N, C):
    log_sums = np.log(np.exp(logits, dtype=np.float64).sum(axis=1))
    chosen = logits[np.arange(N), labels]
    # The relative error of a row's sum, which may be rescaled at every term, becomes an absolute
    # one in its logarithm. The subtraction can cancel, so the mean is bounded by its operands.
    within_rows = 128 + 6 * C
    across_rows = (N + 8) * (np.abs(log_sums) + np.abs(chosen)).mean()
    bound = (within_rows + across_rows) * FLOAT32
    return {"loss": Approx((log_sums - chosen).mean(), absolute=bound)}
