"""Reads Nsight Compute's counters for one call of each model solution that has a tier above it.

python -m benchmarks.cost_model.nsight_record benchmarks/cost_model/nsight.csv [MORE_FILES...]

The files run unconfined, in one process under ncu. The GPU's clocks are left alone.
"""

import csv
import ctypes
import io
import itertools
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.cost_model.kernels import ROOT, Kernel
from judge.grading.speed.timing import Workload
from judge.problem.catalogue import find_problem
from judge.problem.model import Problem
from judge.problem.reference import Reference
from judge.runner.targets import Target, choose_targets
from judge.runner.worker.ctype import C_TYPES
from judge.runner.worker.device import RuntimeDevice
from judge.toolchain.source import Source

LEFT_OUT = ("sort", "radix_sort", "top_k", "stream_overlap")  # hundreds of launches, or none slow
_STALLS = ("long_scoreboard", "short_scoreboard", "barrier", "mio_throttle", "lg_throttle")
METRICS = {
    "nanoseconds": "gpu__time_duration.sum",
    "dram_percent": "dram__throughput.avg.pct_of_peak_sustained_elapsed",
    "l2_percent": "lts__throughput.avg.pct_of_peak_sustained_elapsed",
    "l1_percent": "l1tex__throughput.avg.pct_of_peak_sustained_elapsed",
    "issue_percent": "sm__issue_active.avg.pct_of_peak_sustained_elapsed",
    "atomic_percent": "lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed",
    "occupancy_percent": "sm__warps_active.avg.pct_of_peak_sustained_elapsed",
    "waves": "launch__waves_per_multiprocessor",
    "instructions": "smsp__inst_executed.sum",
    "lanes": "smsp__thread_inst_executed_per_inst_executed.ratio",
    "loads": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "stores": "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "wavefronts": "l1tex__data_pipe_lsu_wavefronts.sum",
    "shared_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum",
    "bank_conflicts": "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum",
    "l2_sectors": "lts__t_sectors_srcunit_tex.sum",
    "dram_bytes": "dram__bytes.sum",
    "warp_latency": "smsp__average_warp_latency_per_inst_issued.ratio",
    **{
        name: f"smsp__average_warps_issue_stalled_{name}_per_issue_active.ratio" for name in _STALLS
    },
}
_MARKER = '__global__ void next_file() {}\nextern "C" void solve() { next_file<<<1, 1>>>(); }\n'


def steps() -> Iterator[tuple[Kernel, Kernel]]:
    """Each tier's witness, with the next tier's."""
    for folder in sorted((ROOT / "problems").iterdir()):
        speed = find_problem(folder).speed if folder.name not in LEFT_OUT else None
        files = (
            [f"solutions/{folder.name}/accepted/{t.witness}" for t in speed.tiers] if speed else []
        )
        kernels = [Kernel(file, "", 0, "") for file in files]
        yield from itertools.pairwise(kernels)


def call_each(files: list[str]) -> None:
    target, never = choose_targets("cuda").main, threading.Event()
    runtime = ctypes.CDLL(str(target.backend.runtime), ctypes.RTLD_GLOBAL)
    device = RuntimeDevice(runtime, "cuda")
    kernels = [Kernel(file, "", 0, "") for file in files]
    problems = {k.slug: find_problem(ROOT / "problems" / k.slug) for k in kernels}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        marker = ctypes.CDLL(str(_marker(target)))
        builds = [pool.submit(target.build, kernel.source(), never) for kernel in kernels]
        workloads = {
            slug: pool.submit(Workload, Reference(problem), problem.speed.timed, 0)
            for slug, problem in problems.items()
        }
        for kernel, build in zip(kernels, builds, strict=True):
            marker.solve()
            solve = ctypes.CDLL(str(build.result().build.library)).solve
            _call(solve, problems[kernel.slug], workloads[kernel.slug].result(), device)


def _marker(target: Target) -> Path:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "marker.cu")).write_text(_MARKER)
        return target.build(Source.load(file), threading.Event()).build.library


def _call(solve, problem: Problem, workload: Workload, device: RuntimeDevice) -> None:
    addresses = {}
    for array in problem.arrays:
        size = array.count(workload.sizes) * array.item_size
        addresses[array.name] = device.allocate(size)
        if array.is_input:
            device.upload(addresses[array.name], workload.runs[array.name].ctypes.data, size)
        else:
            device.fill(addresses[array.name], 0, size)
    values = {**workload.sizes, **workload.scalars}
    solve(
        *(
            ctypes.c_void_p(addresses[p.name]) if p.is_pointer else C_TYPES[p.dtype](values[p.name])
            for p in problem.signature.parameters
        )
    )
    device.synchronize()
    for address in addresses.values():
        device.free(address)


def main(output: str, *more: str) -> None:
    files = [*dict.fromkeys(kernel.file for kernel, _ in steps()), *more]
    target = choose_targets("cuda").main
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:  # so that ncu starts no compiler
        sources = (Kernel(file, "", 0, "").source() for file in files)
        list(pool.map(lambda source: target.build(source, threading.Event()), sources))
    _marker(target)
    options = ["--csv", "--page", "raw", "--print-units", "base", "--clock-control", "none"]
    options += ["--target-processes", "application-only", "--metrics", ",".join(METRICS.values())]
    child = [sys.executable, "-m", __spec__.name, "--call", *files]
    printed = subprocess.run(["ncu", *options, *child], stdout=subprocess.PIPE, text=True).stdout
    if '"ID"' not in printed:
        sys.exit(printed)
    names, file = iter(files), None
    with open(output, "w", newline="") as table:
        writer = csv.writer(table, lineterminator="\n")
        writer.writerow(["file", "kernel", "gpu", *METRICS])
        for row in csv.DictReader(io.StringIO(printed[printed.index('"ID"') :])):
            if (row["Kernel Name"] or "").startswith("next_file"):
                file = next(names)
            elif file:
                values = (row.get(metric, "").replace(",", "") for metric in METRICS.values())
                kernel = row["Kernel Name"].partition("(")[0]
                writer.writerow([file, kernel, target.backend.device.name, *values])


if __name__ == "__main__":
    call_each(sys.argv[2:]) if sys.argv[1] == "--call" else main(*sys.argv[1:])
