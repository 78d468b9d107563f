"""compute-sanitizer, for a file that runs on the GPU but not on the simulator."""

import re
from concurrent.futures import Future

from judge.errors import JudgeError
from judge.grading.counterexample import counterexample
from judge.grading.failure import Failure
from judge.grading.plan import Plan
from judge.grading.workshop import Workshop
from judge.result import Finding, Verdict
from judge.runner.runner import Runner, Simulate
from judge.runner.targets import Program, Target

CASES = 48  # the first fixed ones
# racecheck calls a hazard within one warp a warning, and so does the judge.
_TOOLS = {
    "memcheck": (r"Invalid __\w+__ \w+ of size \d+", Verdict.MEMORY_ERROR, "out_of_bounds"),
    "racecheck": (r"Error: (Race reported between \w+ access)", Verdict.RACE, "race"),
}


def sanitize(
    workshop: Workshop, plan: Plan, target: Target, program: Program
) -> tuple[list[str], Failure | None]:
    """The tools that worked here, and the first fault that they found."""
    sanitizer = target.sanitizer()
    if sanitizer is None:
        return [], None

    def start(tool: str) -> Future[Failure | None]:
        launcher = [sanitizer, "--tool", tool, "--show-backtrace", "no"]
        launcher += ["--report-api-errors", "no"] if tool == "memcheck" else []
        opening = workshop.runner(target, plan.largest, launcher)
        return workshop.start(lambda: _run(tool, plan, opening.result(), program))

    ran, failure = [], None
    for tool, running in {tool: start(tool) for tool in _TOOLS}.items():
        try:
            found = running.result()
        except JudgeError:
            continue
        ran.append(tool)
        failure = failure or found
    return ran, failure


def _run(tool: str, plan: Plan, runner: Runner, program: Program) -> Failure | None:
    sign, verdict, kind = _TOOLS[tool]
    try:
        for _, case in zip(range(CASES), plan.cases(small_only=True), strict=False):
            outcome = runner.run(program, case, Simulate())
            if found := re.search(rf"^=+ {sign}", outcome.printed, re.M):
                told = outcome.printed[found.start() :]
                root = re.escape(program.build.source_root)
                place = re.search(rf" in (?:{root}/)?(\S+):(\d+)", told)
                file, line = (place[1], int(place[2])) if place else (None, None)
                message = f"compute-sanitizer reports: {found[found.lastindex or 0].lstrip('= ')}."
                finding = Finding(kind, "error", message, None, file, line)
                return Failure(verdict, (finding,), counterexample(case, told))
            if outcome.death or not outcome.arrays:
                raise JudgeError(f"{tool} does not work here.")
    finally:
        runner.close()
    return None
