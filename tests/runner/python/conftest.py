import dataclasses
import textwrap
import threading

import pytest

from judge.grading.compile.checks import check_build
from judge.grading.correctness.budget import LIMITS
from judge.grading.correctness.case_runner import CaseRunner
from judge.grading.correctness.rules import broken_rule
from judge.grading.correctness.suite import TestSuite
from judge.grading.correctness.suite_run import SuiteRun
from judge.grading.request import Rules
from judge.grading.scope import Scope
from judge.problem.case_spec import CaseSpec
from judge.problem.catalogue import find_problem
from judge.runner.backend import Engine
from judge.runner.targets import choose_targets
from judge.toolchain.languages import language_of
from judge.toolchain.source import Source


class OnlyTheseSizes(SuiteRun):
    def _cases(self, first):
        return map(self._suite.case, first)


@pytest.fixture
def limit_steps(monkeypatch):
    def limit(steps):
        limits = dataclasses.replace(LIMITS[Engine.INTERPRETER], case=steps, large=steps)
        monkeypatch.setitem(LIMITS, Engine.INTERPRETER, limits)

    return limit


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
    suite = TestSuite(find_problem("vector_add"), 0)
    problem, runners = suite.problem, {}
    with Scope() as scope:

        def run(path, device, sizes=(5, 2500, 20_000)):
            source = Source.load(path)
            target = choose_targets(device, language_of(source)).main
            program = target.build(source, threading.Event())
            if not (failure := check_build(program.build, problem, ())):
                key = target.language, device
                if key not in runners:
                    runners[key] = scope.runner(target.backend, problem, 1 << 20).result()
                specs = [CaseSpec.of({"N": size}, "uniform", 1) for size in sizes]
                result = OnlyTheseSizes(CaseRunner(suite, runners[key], program), Rules()).run(
                    specs
                )
                failure = result.failure or broken_rule(problem, result, None, is_python=True)
            if failure is None:
                return None
            first = failure.findings[0]
            quoted = dataclasses.replace(first, code=source.line(source.main, first.line or 0))
            return dataclasses.replace(failure, findings=(quoted,))

        yield run
