"""The CPU time that the sandbox adds to starting a worker, and to starting a compiler.

python -m benchmarks.sandbox_cost
"""

import os
import resource
import statistics
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from judge.runner.backend import WorkerOptions
from judge.runner.protocol import HEADER_BYTES
from judge.runner.runner import Runner
from judge.runner.targets import choose_backend
from judge.sandbox.isolation import SWITCH, describe_isolation, probe_isolation
from judge.sandbox.process import run_tool
from judge.toolchain import compiler_sandbox
from judge.toolchain.compiler_sandbox import compiler_paths

ROUNDS = 30


def cpu_milliseconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages) * 1000


def compare(name: str, job: Callable[[], object]) -> None:
    taken: dict[str, list[float]] = {"on": [], "off": []}
    for setting in [*taken] * ROUNDS:
        os.environ[SWITCH] = setting
        before = cpu_milliseconds()
        job()
        taken[setting].append(cpu_milliseconds() - before)
    on, off = map(statistics.median, taken.values())
    print(f"{name}: {on:.1f} ms in the sandbox, {off:.1f} ms without, {on - off:.1f} ms added")


def main() -> None:
    print(describe_isolation(probe_isolation()))
    backend, options = choose_backend("sim"), WorkerOptions(HEADER_BYTES, threading.Event())

    def start_worker() -> None:
        runner = Runner(backend, options)
        runner.start()
        runner.close()

    start_worker()  # builds the simulator
    compare("worker", start_worker)
    with tempfile.TemporaryDirectory() as scratch:
        policy = compiler_sandbox.policy(
            Path(scratch), compiler_paths(backend.compiler.toolkit), 10
        )
        compare("compiler", lambda: run_tool(["/bin/true"], policy=policy))


if __name__ == "__main__":
    main()
