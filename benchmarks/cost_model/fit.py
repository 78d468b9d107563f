"""Fits the modelled GPU's rates to fitted.csv, and prints them for judge/sim/cost/gpu.py.

python -m benchmarks.cost_model.fit

It never reads held_out.csv.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np

from benchmarks.cost_model.kernels import Kernel, counted, read_set
from judge.grading.speed.counting import Counted
from judge.sim.cost import estimate
from judge.sim.cost.gpu import Rates

STEPS = 10
TYPICAL_ERROR = 0.1  # larger ones count for less, so that a kernel the model misreads bends nothing
DAMPING = 0.2
BASELINE_WEIGHT = 8  # an error in a baseline shifts every ratio of its problem


def fit(kernels: Sequence[Kernel], counts: Sequence[Counted]) -> Rates:
    """Damped Gauss-Newton on the logarithms of the rates and of the times."""
    measured = np.log([kernel.microseconds for kernel in kernels])

    def errors(logs: np.ndarray) -> np.ndarray:
        rates = Rates(*np.exp(logs).tolist())
        costs = (
            estimate(count.report, count.growth, kernel.rates_for_its_gpu(rates))
            for kernel, count in zip(kernels, counts, strict=True)
        )
        return np.log([cost.microseconds for cost in costs]) - measured

    weights = np.array([BASELINE_WEIGHT if kernel.is_baseline else 1 for kernel in kernels])
    logs = np.log(dataclasses.astuple(Rates()))
    nudges = 1e-4 * np.eye(len(logs))
    for _ in range(STEPS):
        now = errors(logs)
        slopes = np.transpose([(errors(logs + nudge) - now) / 1e-4 for nudge in nudges])
        weighted = slopes.T * weights / np.sqrt(1 + (now / TYPICAL_ERROR) ** 2)
        logs -= np.linalg.solve(weighted @ slopes + DAMPING * np.eye(len(logs)), weighted @ now)
    return Rates(*np.exp(logs).tolist())


def main() -> None:
    timed = [kernel for kernel in read_set("fitted") if kernel.gpu]
    whole = {
        k: count for k, count in zip(timed, counted(timed), strict=True) if not count.partly_counted
    }
    for name, rate in dataclasses.asdict(fit(list(whole), list(whole.values()))).items():
        print(f"    {name}: float = {float(f'{rate:.3g}')}")


if __name__ == "__main__":
    main()
