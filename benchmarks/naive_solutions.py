"""How long correct but naive solutions wait for their verdicts on the simulator.

python benchmarks/naive_solutions.py [--seed N] [--baselines] [PROBLEM | PROBLEM/NAME ...]

It judges each problem's baseline, its too_slow solutions and those under benchmarks/naive, each in
a new process and never compiled before. The status is 1 if any is refused for more than its speed,
gets no decision, or takes longer than the bound. A star marks a file for which cases were left out.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from judge.problem.catalogue import baseline, find_problem  # noqa: E402

BOUND_SECONDS = 20
RIGHT = ("accepted", "too_slow")


@dataclass(frozen=True)
class Timing:
    name: str
    wall: float
    cpu: float
    verdict: str
    cases: int
    rationed: bool  # some cases were left out

    def __str__(self) -> str:
        cases = f"{self.cases:6}{'*' if self.rationed else ' '}"
        return f"{self.wall:6.1f} {self.cpu:6.1f} {cases} {self.verdict:14} {self.name}"


def naive_files() -> dict[str, Path]:
    """By PROBLEM/NAME."""
    files = {}
    for definition in sorted(ROOT.glob("problems/*/problem.yaml")):
        problem = find_problem(definition.parent)
        slow = sorted(ROOT.glob(f"solutions/{problem.slug}/too_slow/*.cu"))
        extra = sorted(ROOT.glob(f"benchmarks/naive/{problem.slug}/*.cu"))
        for file in (baseline(problem), *slow, *extra):
            files[f"{problem.slug}/{file.stem}"] = file
    return files


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def judge(name: str, original: Path, seed: int) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "solution.cu")
        file.write_text(f"// {uuid.uuid4()}\n{original.read_text()}")
        command = [sys.executable, "-m", "judge", "submit", name.partition("/")[0], str(file)]
        command += ["--device", "sim", "--seed", str(seed), "--json"]
        environment = {**os.environ, "JUDGE_STATE": folder}
        wall, cpu = time.perf_counter(), cpu_seconds()
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
        wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
    if not done.stdout:
        sys.exit(f"{name}: {done.stderr}")
    result = json.loads(done.stdout)
    findings = [(finding["kind"], finding["severity"]) for finding in result["findings"]]
    rationed = ("not_reached", "warning") in findings
    return Timing(name, wall, cpu, result["verdict"], result["cases"], rationed)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="PROBLEM[/NAME]")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--baselines", action="store_true", help="judge only the baselines")
    options = parser.parse_args()
    files, wanted = naive_files(), set(options.names)
    if unknown := wanted - {*files, *(name.partition("/")[0] for name in files)}:
        parser.error(f"nothing to judge for {', '.join(sorted(unknown))}")
    if options.baselines:
        files = {name: file for name, file in files.items() if file.stem == "baseline"}
    judge("vector_add/baseline", files["vector_add/baseline"], 0)  # builds the judge's own parts
    timings = []
    for name, file in files.items():
        if not wanted or wanted & {name, name.partition("/")[0]}:
            timings.append(judge(name, file, options.seed))
            print(timings[-1], file=sys.stderr)
    print(f"{'wall s':>6} {'CPU s':>6} {'cases':>6}  {'verdict':14} file")
    for timing in sorted(timings, key=lambda timing: -timing.wall):
        print(timing)
    missed = [t.name for t in timings if t.verdict not in RIGHT or t.wall > BOUND_SECONDS]
    cores = len(os.sched_getaffinity(0))
    print(f"{len(timings)} files on {cores} cores; wrong, undecided or late: {len(missed)}")
    print(f"median {statistics.median(timing.wall for timing in timings):.1f} s")
    sys.exit(", ".join(missed) or None)


if __name__ == "__main__":
    main()
