import contextlib
import dataclasses
import textwrap
import threading

import pytest

from judge.grading.compilation import check_build
from judge.grading.plan import Plan
from judge.grading.script_trial import InterpretedTrial, ScriptTrial
from judge.grading.workshop import Workshop
from judge.problem.case import CaseSpec
from judge.problem.catalogue import find_problem
from judge.runner.targets import choose_target
from judge.toolchain.source import Source


@pytest.fixture
def script_file(tmp_path):
    """Writes a vector_add submission: `head`, then a solve with this body."""

    def write(head, body):
        solve = f"def solve(A, B, C, N):\n{textwrap.indent(body, '    ')}\n" if body else ""
        path = tmp_path / "solution.py"
        path.write_text(f"{head}\n{solve}")
        return path

    return write


@pytest.fixture(scope="session")
def try_script():
    """Puts a file through three cases, in a worker that is kept because it is slow to start.

    Returns the failure or None. Its first finding quotes its line.
    """
    plan = Plan(find_problem("vector_add"), 0, on_gpu=False)
    runners = {}
    with contextlib.ExitStack() as stack:
        workshop = stack.enter_context(Workshop())

        def run(path, device, sizes=(5, 2500, 20_000)):
            source = Source.load(path)
            target = choose_target(device, source=source)
            program = target.build(source, threading.Event())
            if not (failure := check_build(program.build, plan.problem, ())):
                key = target.language, device
                runners[key] = runners.get(key) or workshop.runner(target, 1 << 20).result()
                trial = (ScriptTrial if target.gpu else InterpretedTrial)(
                    plan, runners[key], program
                )
                cases = (plan.case(CaseSpec.of({"N": size}, "uniform", 1)) for size in sizes)
                ScriptTrial.run(trial, cases)  # which adds no cases of its own
                failure = trial.failure or trial.broken_rule()
            if failure is None:
                return None
            first = failure.findings[0]
            quoted = dataclasses.replace(first, code=source.line(source.main, first.line or 0))
            return dataclasses.replace(failure, findings=(quoted,))

        yield run
