"""Judges kernels that are right on small ordinary cases and wrong somewhere within the limits.

python -m benchmarks.wrong_kernels [--device sim|cuda] [--seeds N] [--jobs N] [FILE...]

A file's folder names its problem. The exit status is 1 if any file is accepted or undecided.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from judge.grading.request import JudgeRequest, ProblemId, Rules
from judge.grading.session import Session
from judge.problem.catalogue import find_problem
from judge.problem.model import LIBRARIES
from judge.result import Result, Verdict
from judge.toolchain.source import Source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    files = options.files or sorted(Path(__file__).with_name("wrong").glob("*/*.cu"))
    runs = [(file, seed) for file in files for seed in range(1, options.seeds + 1)]

    def judge(run: tuple[Path, int]) -> Result:
        problem = ProblemId.of(find_problem(run[0].parent.name))
        rules = Rules(libraries=LIBRARIES)  # so that the fault itself must be found
        return session.judge(
            JudgeRequest(problem, Source.load(run[0]), run[1], options.device, rules)
        )

    missed = 0
    with Session() as session, ThreadPoolExecutor(options.jobs) as pool:
        for (file, seed), result in zip(runs, pool.map(judge, runs), strict=True):
            missed += (
                result.verdict in (Verdict.ACCEPTED, Verdict.TOO_SLOW) or not result.verdict.decided
            )
            sizes = dict(result.counterexample.sizes) if result.counterexample else ""
            said = result.findings[0].message if result.findings else ""
            name = f"{file.parent.name}/{file.name}"
            print(
                f"{name}, seed {seed}: {result.verdict} in {result.seconds:.0f} s {sizes} {said}",
                flush=True,
            )
    print(f"{len(runs) - missed} of {len(runs)} refused")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
