"""compute-sanitizer, for a file that runs on the GPU but not on the simulator."""

import itertools
import os
import re
import shutil
from concurrent.futures import Future

from judge.errors import JudgeError
from judge.grading.compile.builds import Builds
from judge.grading.correctness.counterexample import counterexample
from judge.grading.correctness.suite import TestSuite
from judge.grading.scope import Scope
from judge.grading.stage import Failure
from judge.result import Kind, Place, Verdict, error
from judge.runner.backend import Backend, Check, Program
from judge.runner.runner import Runner
from judge.sim.protocol import SimOptions
from judge.toolchain.languages import Nvcc

CASES = 48  # the first fixed ones
# Only errors count. racecheck calls a hazard within one warp a warning.
_TOOLS = {
    Check.MEMCHECK: (r"Invalid __\w+__ \w+ of size \d+", Verdict.MEMORY_ERROR, Kind.OUT_OF_BOUNDS),
    Check.RACECHECK: (r"Error: (Race reported between \w+ access)", Verdict.RACE, Kind.RACE),
}


def sanitize(
    scope: Scope, suite: TestSuite, builds: Builds
) -> tuple[tuple[Check, ...], Failure | None]:
    """The tools that worked here, and the first fault that they found."""
    backend = builds.targets.main.backend
    if (sanitizer := find_sanitizer(backend)) is None:
        return (), None

    def start(tool: Check) -> Future[Failure | None]:
        launcher = [sanitizer, "--tool", tool, "--show-backtrace", "no"]
        launcher += ["--report-api-errors", "no"] if tool is Check.MEMCHECK else []
        opening = scope.runner(backend, suite.problem, suite.largest, builds.linkage, launcher)
        return scope.start(lambda: _run(tool, suite, opening.result(), builds.main.result()))

    ran, failure = [], None
    for tool, running in {tool: start(tool) for tool in _TOOLS}.items():
        try:
            found = running.result()
        except JudgeError:
            continue
        ran.append(tool)
        failure = failure or found
    return tuple(ran), failure


def find_sanitizer(backend: Backend) -> str | None:
    if not backend.capabilities.sanitizer or not isinstance(backend.compiler, Nvcc):
        return None
    folders = f"{backend.compiler.toolkit.root / 'bin'}:{os.environ.get('PATH', '')}"
    return shutil.which("compute-sanitizer", path=folders)


def _run(tool: Check, suite: TestSuite, runner: Runner, program: Program) -> Failure | None:
    sign, verdict, kind = _TOOLS[tool]
    try:
        for case in itertools.islice(suite.small_cases(), CASES):
            outcome = runner.run(program, case, SimOptions())
            if found := re.search(rf"^=+ {sign}", outcome.printed, re.M):
                told = outcome.printed[found.start() :]
                root = re.escape(program.build.source_root)
                place = re.search(rf" in (?:{root}/)?(\S+):(\d+)", told)
                at = Place(place[1], int(place[2])) if place else Place()
                finding = error(
                    kind, "sanitizer", at, text=found[found.lastindex or 0].lstrip("= ")
                )
                return Failure(verdict, (finding,), counterexample(case, told))
            if outcome.death or not outcome.arrays:
                raise JudgeError(f"{tool} does not work here.")
    finally:
        runner.close()
    return None
