"""From source to verdict for a folder of Triton files, each in a new process and never seen before.

python benchmarks/triton_speed.py FOLDER [--jobs N] [--device cuda]

Each file is named after its problem, such as softmax.py.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def judge(file: Path, device: str) -> tuple[float, str]:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, file.name)
        copy.write_text(f"{file.read_text()}\n# {uuid.uuid4()}\n")
        command = [sys.executable, "-m", "judge", "submit", file.stem, str(copy), "--json"]
        start = time.perf_counter()
        done = subprocess.run([*command, "--device", device], cwd=ROOT, capture_output=True)
        seconds = time.perf_counter() - start
    result = json.loads(done.stdout)
    said = result["findings"][0]["message"][:90] if result["findings"] else ""
    print(f"{file.stem:24}{seconds:6.1f} s  {result['verdict']:15}{said}", flush=True)
    return seconds, result["verdict"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jobs", type=int, default=1, help="judges at once")
    parser.add_argument("--device", default="cuda")
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as threads:
        files = sorted(options.folder.glob("*.py"))
        runs = list(threads.map(lambda file: judge(file, options.device), files))
    accepted = [run for run in runs if run[1] == "accepted"]
    for name, chosen in (("files", runs), ("accepted", accepted)):
        if times := [seconds for seconds, _ in chosen]:
            median, most = statistics.median(times), max(times)
            print(f"{len(times)} {name}: median {median:.1f} s, slowest {most:.1f} s")


if __name__ == "__main__":
    main()
