"""How well the cost model agrees with a GPU. Needs no GPU.

python -m benchmarks.cost_model.agreement [held_out | fitted | TABLE.csv]

Exits with 1 if a figure misses its goal.
"""

import itertools
import math
import statistics
import sys
from dataclasses import dataclass

from benchmarks.cost_model.kernels import ROOT, counted, read_set
from judge.grading.speed.modelled import modelled_tier
from judge.problem.calibration import calibrated_tiers
from judge.problem.catalogue import find_problem
from judge.problem.model import tier_reached
from judge.sim.cost import estimate
from judge.sim.cost.gpu import Rates

APART = 1.3  # pairs nearer than this on the GPU have no order worth predicting
GOAL = 0.9


@dataclass(frozen=True)
class Row:
    slug: str
    name: str
    measured: float  # both as ratios to the baseline
    modelled: float
    measured_tier: str | None
    modelled_tier: str | None


def compare(which: str) -> list[Row]:
    kernels = [kernel for kernel in read_set(which) if kernel.gpu]
    costs = {
        kernel: estimate(each.report, each.growth, kernel.rates_for_its_gpu(Rates()))
        for kernel, each in zip(kernels, counted(kernels), strict=True)
    }
    baselines = {kernel.slug: kernel for kernel in kernels if kernel.is_baseline}
    rows = []
    for kernel in (kernel for kernel in kernels if not kernel.is_baseline):
        baseline = baselines[kernel.slug]
        problem = find_problem(ROOT / "problems" / kernel.slug)
        speed = problem.speed
        assert speed is not None
        measured = kernel.microseconds / baseline.microseconds
        modelled = costs[kernel].microseconds / costs[baseline].microseconds
        tiers = (
            tier_reached(measured, calibrated_tiers(problem, kernel.gpu) or speed.tiers),
            modelled_tier(costs[kernel], modelled, speed.tiers),
        )
        rows.append(Row(kernel.slug, kernel.name, measured, modelled, *tiers))
    return rows


def main(which: str = "held_out") -> int:
    rows = compare(which)
    print(f"{'ratio to the baseline':58}{'gpu':>9}{'model':>9}  tier on the GPU, and modelled")
    for row in rows:
        other = f", {row.modelled_tier or 'too slow'}" * (row.modelled_tier != row.measured_tier)
        tiers = f"{row.measured_tier or 'too slow'}{other}"
        print(f"{row.name[:58]:58}{row.measured:9.3f}{row.modelled:9.3f}  {tiers}")

    same = sum(row.measured_tier == row.modelled_tier for row in rows)
    pairs = [
        (quick, slow)
        for quick, slow in itertools.permutations(rows, 2)
        if quick.slug == slow.slug and slow.measured >= APART * quick.measured
    ]
    ordered = sum(quick.modelled < slow.modelled for quick, slow in pairs)
    refused = sum(row.measured_tier is not None and row.modelled_tier is None for row in rows)
    error = math.exp(statistics.median(abs(math.log(r.modelled / r.measured)) for r in rows))
    print(f"\nAgainst {', '.join(sorted({kernel.gpu for kernel in read_set(which)} - {''}))}:")
    print(f"same tier: {same} of {len(rows)} ({same / len(rows):.1%})")
    print(f"same order: {ordered} of {len(pairs)} pairs ({ordered / len(pairs):.1%})")
    print(f"refused by the model, passed by the GPU: {refused}")
    print(f"median error of a ratio: {error - 1:.1%}")
    errors = sorted(row.modelled / row.measured for row in rows)
    print(f"more than 2 times off: {sum(not 0.5 <= each <= 2 for each in errors)}")
    print(f"largest errors: {errors[-1]:.1f} times too slow, {1 / errors[0]:.1f} times too quick")
    return int(same < GOAL * len(rows) or ordered < GOAL * len(pairs) or refused > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
