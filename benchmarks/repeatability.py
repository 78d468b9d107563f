"""How far a solution's ratio to the baseline moves between fresh runs on a GPU.

python benchmarks/repeatability.py [--runs N] [--jobs N] [PROBLEM ...]

Each run is a new process with a new seed, and is timed as for a ranking. With several jobs the
judges share the GPU, and take turns to time, as they do when a class is graded.
"""

import argparse
import json
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from judge.authoring.definition import solution_files  # noqa: E402
from judge.problem.catalogue import find_problems  # noqa: E402
from judge.result import Verdict  # noqa: E402

RANKED = """
import pathlib, sys
from judge.grading.request import JudgeRequest, ProblemId, Rules, random_seed
from judge.grading.session import Session
from judge.problem.catalogue import find_problem
from judge.toolchain.source import Source
problem, source = ProblemId.of(find_problem(sys.argv[1])), Source.load(pathlib.Path(sys.argv[2]))
with Session(reuse=False) as session:
    request = JudgeRequest(problem, source, random_seed(), "cuda", Rules(ranked=True))
    print(session.judge(request).to_json())
"""


def submit(slug: str, file: Path) -> dict[str, Any]:
    command = [sys.executable, "-c", RANKED, slug, str(file)]
    result: dict[str, Any] = json.loads(
        subprocess.run(command, cwd=ROOT, capture_output=True).stdout
    )
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--only", nargs="+", metavar="STEM", help="only files of these names")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    files = [
        (problem.slug, file)
        for problem in find_problems(options.problems)
        for file in solution_files(problem, Verdict.ACCEPTED)
        if problem.speed and file.suffix == ".cu" and file.stem in (options.only or [file.stem])
    ]
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = {pair: [pool.submit(submit, *pair) for _ in range(options.runs)] for pair in files}
        for (slug, file), futures in runs.items():
            results = [future.result() for future in futures]
            speeds = [result["speed"] for result in results if result["speed"]]
            for result in results:
                if not result["speed"]:
                    print(f"{slug}/{file.name} was not timed: {result['findings'][0]['message']}")
            if speeds:
                ratios = [speed["ratio"] for speed in speeds]
                median = statistics.median(ratios)
                time = statistics.median(speed["microseconds"] for speed in speeds)
                tiers = sorted({str(speed["tier"]) for speed in speeds})
                print(
                    f"{slug + '/' + file.stem:36} {time:7.1f} us  ratio {median:.3f}  "
                    f"span {(max(ratios) - min(ratios)) / median:5.1%}  {', '.join(tiers)}",
                    flush=True,
                )
    print(f"{options.runs} runs each on {results[0]['device']['name']}")


if __name__ == "__main__":
    main()
