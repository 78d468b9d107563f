"""The simulator's speed on the problems' baselines, and the cost of a block and of a launch.

python benchmarks/simulator_speed.py [--runs N] [--threads N] [--checks all] [--shrink N] [NAME ...]

The streaming problems run at their limits. Each row runs in its own process and shows the best of
its runs. Times are processor time of all threads together, except in the column that says wall.
"Set-up" is the time to allocate, fill and free the buffers, and MB is the peak memory for them.
"""

import argparse
import ctypes
import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from judge.sim.build import core_library  # noqa: E402
from judge.sim.control import Simulator  # noqa: E402
from judge.sim.ptx import lower  # noqa: E402
from judge.toolchain.build import compile_source  # noqa: E402
from judge.toolchain.nvcc import find_toolkit  # noqa: E402
from judge.toolchain.source import Source  # noqa: E402

TO_DEVICE = 1
BINS = 256
LONG_SPANS = "benchmarks/cost_model/fitted/histogram/long_spans.cu"


@dataclass(frozen=True)
class Workload:
    name: str  # A problem, or problem/solution, or a function in simulator_speed.cu.
    inputs: tuple[int, ...]  # The number of elements in each input.
    output: int
    sizes: tuple[int, ...]
    is_solution: bool = True
    file: str = ""  # From the root, if it is not one of the problem's accepted solutions.

    @property
    def source(self) -> Path:
        if self.file:
            return ROOT / self.file
        if not self.is_solution:
            return Path(__file__).with_suffix(".cu")
        problem, _, solution = self.name.partition("/")
        return ROOT / "solutions" / problem / "accepted" / f"{solution or 'baseline'}.cu"


@dataclass(frozen=True)
class Measurement:
    instructions: int
    seconds: float
    wall_seconds: float
    setup_seconds: float
    megabytes: float

    @property
    def rate(self) -> float:
        return self.instructions / self.seconds / 1e9


def workloads(shrink: int) -> list[Workload]:
    added, long, half = 25_000_000 // shrink, 2**26 // shrink, 2**25 // shrink
    rows, signal = 512 // shrink, 2**17 // shrink
    product = (rows * 512, 512 * 512), rows * 512, (rows, 512, 512)
    image = (rows + 14) * 2062, 15 * 15
    return [
        Workload("vector_add", (added, added), added, (added,)),
        Workload("reduction", (long,), 1, (long,)),
        Workload("prefix_sum", (half,), half, (half,)),
        Workload("matrix_transpose", (long,), long, (8192 // shrink, 8192)),
        Workload("softmax", (half,), half, (half,)),
        Workload("histogram", (long,), BINS, (long, BINS)),
        Workload("matrix_multiplication", *product),
        Workload("convolution_1d", (signal + 2046, 2047), signal, (signal + 2046, 2047)),
        Workload("convolution_2d", image, rows * 2048, (rows + 14, 2062, 15, 15)),
        Workload("reduction/streaming", (long,), 1, (long,)),
        Workload("prefix_sum/reduce_then_scan", (half,), half, (half,)),
        Workload("matrix_transpose/conflict_free", (long,), long, (8192 // shrink, 8192)),
        Workload("histogram/long_spans", (long,), BINS, (long, BINS), file=LONG_SPANS),
        Workload("matrix_multiplication/shared_tiles", *product),
        Workload("idle_blocks", (), 1, (10**6 // shrink,), is_solution=False),
        Workload("launches", (), 1, (10**4 // shrink,), is_solution=False),
    ]


def measure(files: list[Path], workload: Workload, options: argparse.Namespace) -> Measurement:
    core, image, library = files
    simulator = Simulator(core)
    simulator.stage(image)
    cuda = simulator.library
    function = ctypes.CDLL(str(library))["solve" if workload.is_solution else workload.name]
    random, longest = np.random.default_rng(0), max(workload.inputs, default=0)
    if workload.name.startswith("histogram"):
        values = random.integers(BINS, size=longest, dtype=np.int32)
    else:
        values = random.random(longest, dtype=np.float32)
    memory_before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    def allocate(elements: int, role: str) -> ctypes.c_void_p:
        buffer, size = ctypes.c_void_p(), ctypes.c_size_t(4 * elements)
        cuda.cudaMalloc(ctypes.byref(buffer), size)
        simulator.declare(buffer.value or 0, role, 4, role)
        if role == "in":
            cuda.cudaMemcpy(buffer, ctypes.c_void_p(values.ctypes.data), size, TO_DEVICE)
        elif elements <= BINS:  # These outputs are sums, which start at zero.
            cuda.cudaMemset(buffer, 0, size)
        return buffer

    times = []
    for _ in range(options.runs):
        before_setup = time.process_time()
        buffers = [allocate(elements, "in") for elements in workload.inputs]
        buffers.append(allocate(workload.output, "out"))
        started, wall_started = time.process_time(), time.perf_counter()
        simulator.begin(checks=options.checks, budget=2**62, threads=options.threads)
        function(*buffers, *workload.sizes)
        report = simulator.end()
        seconds, wall = time.process_time() - started, time.perf_counter() - wall_started
        if report["findings"]:
            raise RuntimeError(f"{workload.name} should run cleanly: {report['findings']}")
        for buffer in buffers:
            cuda.cudaFree(buffer)
        times.append((seconds, wall, time.process_time() - before_setup - seconds))
    megabytes = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory_before) / 1024
    seconds, wall, setup = map(min, zip(*times, strict=True))
    return Measurement(report["thread_instructions"], seconds, wall, setup, megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these workloads")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--checks", choices=("bounds", "sampled", "all"), default="bounds")
    parser.add_argument("--shrink", type=int, default=1, help="divide the work by this number")
    options = parser.parse_args()

    toolkit = find_toolkit()
    core = core_library(toolkit.include)
    print(f"{'':35}{'M instr':>9}{'ms':>8}{'G/s':>7}{'wall ms':>9}{'set-up ms':>11}{'MB':>6}")
    rates = []
    with (
        tempfile.NamedTemporaryFile() as file,
        multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool,
    ):
        image = Path(file.name)
        for workload in workloads(options.shrink):
            if options.names and workload.name not in options.names:
                continue
            build = compile_source(Source.load(workload.source), toolkit, 80)
            image.write_bytes(lower(build.ptx, source_root=build.source_root))
            row = pool.apply(measure, ([core, image, build.library], workload, options))
            print(
                f"{workload.name:35}{row.instructions / 1e6:9.0f}{row.seconds * 1e3:8.0f}"
                f"{row.rate:7.2f}{row.wall_seconds * 1e3:9.0f}{row.setup_seconds * 1e3:11.0f}"
                f"{row.megabytes:6.0f}",
                flush=True,
            )
            if workload.is_solution:
                rates.append(row.rate)
    if rates:
        print(f"Geometric mean of the solutions: {statistics.geometric_mean(rates):.2f} G/s")


if __name__ == "__main__":
    main()
