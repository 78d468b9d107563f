"""From source to verdict for vector_add, with nothing of the submission cached.

It is judged in a new process, and in a warm session that keeps one seed, as `judge watch` does.

python benchmarks/time_to_verdict.py [--device sim|cuda] [--runs N]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from judge.grading.request import JudgeRequest, ProblemId  # noqa: E402
from judge.grading.session import Session  # noqa: E402
from judge.problem.catalogue import find_problem  # noqa: E402
from judge.toolchain.nvcc import find_toolkit  # noqa: E402
from judge.toolchain.source import Source  # noqa: E402

PAUSE = 0.3  # seconds before each run, in which the last one's workers end
FILES = {
    "accepted": ROOT / "solutions/vector_add/accepted/baseline.cu",
    "wrong_answer": ROOT / "solutions/vector_add/wrong_answer/ignores_block_index.cu",
}


def timed(command: list[str]) -> tuple[float, str]:
    time.sleep(PAUSE)
    start = time.perf_counter()
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    return time.perf_counter() - start, done.stdout


def judge(verdict: str, device: str, file: Path) -> tuple[float, dict[str, object]]:
    file.write_text(f"// {uuid.uuid4()}\n{FILES[verdict].read_text()}")
    command = [sys.executable, "-m", "judge", "submit", "vector_add", str(file)]
    seconds, output = timed([*command, "--device", device, "--json"])
    result = json.loads(output)
    if result["verdict"] != verdict:
        sys.exit(f"expected {verdict}: {output}")
    return seconds, result


def in_a_session(device: str, file: Path, runs: int) -> list[float]:
    times = []
    with Session() as session:
        for _ in range(runs + 1):
            time.sleep(PAUSE)
            file.write_text(f"// {uuid.uuid4()}\n{FILES['accepted'].read_text()}")
            start = time.perf_counter()
            problem = ProblemId.of(find_problem("vector_add"))
            result = session.judge(JudgeRequest(problem, Source.load(file), 1, device))
            times.append(time.perf_counter() - start)
            if result.verdict != "accepted":
                sys.exit(result.to_json())
    return times[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    times: dict[str, list[float]] = {"bare nvcc": [], "accepted": [], "wrong_answer": []}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "solution.cu")
        _, result = judge("accepted", options.device, file)  # builds the judge's own parts
        nvcc = [str(find_toolkit().nvcc), "-shared", "-Xcompiler", "-fPIC", "-arch=sm_80"]
        for _ in range(options.runs):
            times["bare nvcc"].append(timed([*nvcc, str(file), "-o", f"{folder}/bare.so"])[0])
            for verdict in FILES:
                times[verdict].append(judge(verdict, options.device, file)[0])
        sys.setswitchinterval(2e-4)  # as the command line does
        times["warm session"] = in_a_session(options.device, file, options.runs)
    print(f"{result['device']}, {result['cases']} cases, median of {options.runs} runs")
    bare = statistics.median(times["bare nvcc"])
    for name, seconds in times.items():
        median = statistics.median(seconds)
        span = f"{min(seconds):.2f} to {max(seconds):.2f}"
        print(f"{name:13} {median:5.2f} s ({span})  {median / bare:.2f} x bare nvcc")


if __name__ == "__main__":
    main()
