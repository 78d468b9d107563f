"""Times a set's kernels on the present GPU, as `judge submit` does, and writes a new table.

python -m benchmarks.cost_model.record held_out benchmarks/cost_model/held_out.csv
"""

import dataclasses
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.cost_model.kernels import ROOT, Kernel, read_set, write_set
from judge.grading.scope import Scope
from judge.grading.speed.timing import TimedProgram, TimingFailedError, Workload, measure
from judge.problem.catalogue import find_problem
from judge.problem.reference import Reference
from judge.runner.backend import Program
from judge.runner.targets import Target, choose_targets


def record(target: Target, programs: dict[Kernel, Program]) -> list[Kernel]:
    """The kernels of one problem. Each is timed alternately with the baseline, and is checked."""
    baseline = next(kernel for kernel in programs if kernel.is_baseline)
    problem = find_problem(ROOT / "problems" / baseline.slug)
    assert problem.speed is not None
    recorded = []
    with Scope() as scope:
        opening = [
            scope.runner(target.backend, problem, problem.bytes(problem.speed.timed))
            for _ in range(2)
        ]
        workload = Workload(Reference(problem), problem.speed.timed, seed=0)
        own, other = (runner.result() for runner in opening)
        workload.stage(own)
        workload.stage(other)
        for kernel, program in programs.items():
            try:
                pair = TimedProgram(own, program), TimedProgram(other, programs[baseline])
                microseconds = round(measure(workload, *pair, []).microseconds, 1)
            except TimingFailedError as error:
                print(f"{kernel.name} is left out: {error.failure.findings[0].message}")
                own.close()
                workload.stage(own)
                continue
            recorded.append(
                dataclasses.replace(
                    kernel, microseconds=microseconds, gpu=target.backend.device.name
                )
            )
    return recorded


def main(which: str, output: str) -> None:
    target, kernels = choose_targets("cuda").main, read_set(which)
    with Scope() as scope, ThreadPoolExecutor(os.cpu_count()) as pool:
        programs = list(pool.map(lambda k: scope.build(target, k.source()).result(), kernels))
    recorded: list[Kernel] = []
    for slug in dict.fromkeys(kernel.slug for kernel in kernels):
        recorded += record(
            target, {k: p for k, p in zip(kernels, programs, strict=True) if k.slug == slug}
        )
        write_set(Path(output), recorded)


if __name__ == "__main__":
    main(*sys.argv[1:])
