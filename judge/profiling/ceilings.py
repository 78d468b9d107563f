"""The most that a GPU can move and compute in a second."""

import json
import os
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError
from judge.runner.backends.nvidia import NvidiaBackend
from judge.runner.gpu_lock import gpu_lock
from judge.runner.targets import Target
from judge.sandbox.process import run_tool
from judge.sim.cost import gpu
from judge.toolchain.source import Source

# In a child process, so that the judge's own process never holds a context on the GPU.
_CHILD = """
import ctypes, sys
ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
ceilings = (ctypes.c_double * 5)()
error = ctypes.CDLL(sys.argv[2]).solve(ceilings)
sys.exit(f"CUDA error {error}") if error else print(list(ceilings))
"""


@dataclass(frozen=True)
class Ceilings:
    gb_per_second: float  # of a copy, counting bytes read and bytes written
    gflops: float  # float32, without tensor cores
    tensor_gflops: float  # half precision, with float32 sums
    l2_gb_per_second: float  # of reads
    l1_gb_per_second: float  # of reads from shared memory, which is the same hardware


MODELLED_CEILINGS = Ceilings(
    gpu.COPY_GB_PER_SECOND,
    gpu.PEAK_GFLOPS,
    gpu.PEAK_TENSOR_GFLOPS,
    gpu.LINE_BYTES / gpu.Rates().l2_whole_line,
    gpu.LINE_BYTES * gpu.MULTIPROCESSORS / gpu.Rates().wavefront,
)


def measure_ceilings(target: Target) -> Ceilings:
    backend = target.backend
    if not isinstance(backend, NvidiaBackend):
        raise JudgeError("Ceilings can be measured only on an NVIDIA GPU; use --device sim.")
    cancel = threading.Event()
    build = target.build(Source.load(Path(__file__).with_suffix(".cu")), cancel).build
    command = [
        sys.executable,
        "-I",
        "-S",
        "-c",
        _CHILD,
        str(backend.runtime),
        str(build.library),
    ]
    with gpu_lock(backend.gpu.uuid, exclusive=True, cancel=cancel):
        run = run_tool(command, env={**os.environ, **backend.environment}, timeout=60)
    said = (run.output.strip().splitlines() or ["it did not finish"])[-1]
    if run.status != 0:
        raise JudgeError(f"Could not measure the ceilings of the {backend.gpu.name}: {said}.")
    return Ceilings(*json.loads(said))
