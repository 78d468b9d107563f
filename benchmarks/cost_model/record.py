"""Times the kernels of some sets on the present GPU, as `judge submit` does, and writes new tables.

python -m benchmarks.cost_model.record FOLDER fitted held_out

Answers are not checked here. Modelling a kernel checks them.
"""

import dataclasses
import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from benchmarks.cost_model.kernels import ROOT, Kernel, read_set, write_set
from judge.errors import JudgeError
from judge.grading.scope import Scope
from judge.grading.speed.timing import TimedProgram, TimingFailedError, Workload, measure
from judge.problem.catalogue import find_problem
from judge.problem.reference import Reference
from judge.runner.backend import Program
from judge.runner.targets import Target, choose_targets

PROBLEMS_AT_ONCE = 4  # they take turns on the GPU


def record(target: Target, programs: dict[Kernel, Future[Program]]) -> dict[Kernel, float]:
    """The kernels of one problem. Each is timed alternately with the baseline."""
    baseline = next(kernel for kernel in programs if kernel.is_baseline)
    problem = find_problem(ROOT / "problems" / baseline.slug)
    assert problem.speed is not None
    times, room = {}, problem.bytes(problem.speed.timed)
    with Scope() as scope:
        opening = [scope.runner(target.backend, problem, room) for _ in range(2)]
        workload = Workload(Reference(problem), problem.speed.timed, seed=0)
        own, other = (runner.result() for runner in opening)
        workload.stage(own)
        workload.stage(other)
        against = TimedProgram(other, programs[baseline].result())
        for kernel, program in programs.items():
            try:
                timed = TimedProgram(own, program.result())
                measured = measure(workload, timed, against, [], audit=False, ranked=False)
                times[kernel] = round(measured.microseconds, 1)
            except (TimingFailedError, JudgeError) as error:
                print(f"{kernel.name} is left out: {getattr(error, 'failure', error)}")
                own.close()
                workload.stage(own)
    return times


def main(folder: str, *names: str) -> None:
    target = choose_targets("cuda").main
    sets = {
        name: [dataclasses.replace(k, microseconds=0, gpu="") for k in read_set(name)]
        for name in names
    }
    kernels = sorted({kernel for each in sets.values() for kernel in each}, key=lambda k: k.name)
    times: dict[Kernel, float] = {}
    with (
        Scope() as scope,
        ThreadPoolExecutor(max(1, len(os.sched_getaffinity(0)) // 2)) as compilers,
        ThreadPoolExecutor(PROBLEMS_AT_ONCE) as timers,
    ):
        built = {k: compilers.submit(target.build, k.source(), scope.cancel) for k in kernels}
        slugs = dict.fromkeys(kernel.slug for kernel in kernels)
        problems = [{k: p for k, p in built.items() if k.slug == slug} for slug in slugs]
        for more in timers.map(lambda programs: record(target, programs), problems):
            times |= more
            for name, members in sets.items():
                timed = [
                    dataclasses.replace(k, microseconds=times[k], gpu=target.backend.device.name)
                    for k in members
                    if k in times
                ]
                write_set(Path(folder, f"{Path(name).stem}.csv"), timed)


if __name__ == "__main__":
    main(*sys.argv[1:])
