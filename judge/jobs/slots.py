"""How many jobs run at once on this machine, and on which GPUs."""

import contextlib
import os
from collections.abc import Iterable

from judge.problem.model import Problem
from judge.runner.gpus import Gpu
from judge.runner.targets import choose_backend

JOBS_FOR_A_SESSION = 6
_CONTEXT_BYTES = 3 << 29  # the GPU memory that a job's two workers take before they allocate
_HOST_BYTES_ON_SIMULATOR, _HOST_BYTES_ON_GPU = 1 << 30, 3 << 30  # for one job


def slots(problems: Iterable[Problem], device: str, wanted: int | None) -> list[int]:
    """A GPU's index for each job that runs at once, spread evenly over the GPUs.

    Without `wanted`, there is a slot for each core, as far as the memory allows. With a GPU there
    are half as many again, since some jobs are always waiting for it.
    """
    gpus = _gpus(device)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    fitting = memory // (_HOST_BYTES_ON_GPU if gpus else _HOST_BYTES_ON_SIMULATOR)
    cores = len(os.sched_getaffinity(0))
    count = wanted or max(1, len(gpus), min(cores * 3 // 2 if gpus else cores, fitting))
    if not gpus:
        return [0] * count
    largest = max((p.bytes(p.speed.timed) for p in problems if p.speed), default=0)
    limits = [_most_jobs(gpu, largest) for gpu in gpus]
    spread = (index for turn in range(count) for index, most in enumerate(limits) if turn < most)
    return list(spread)[:count]


def _gpus(device: str) -> list[Gpu]:
    """The GPUs that this device name can use. The simulator has none."""
    gpus: list[Gpu] = []
    with contextlib.suppress(IndexError):
        while gpu := choose_backend(device, len(gpus)).gpu:
            gpus.append(gpu)
    return gpus


def _most_jobs(gpu: Gpu, timed_bytes: int) -> int:
    """With more jobs than this, some would have to be timed at reduced sizes."""
    if gpu.exclusive:
        return 1
    return max(1, gpu.memory * 9 // 10 // (5 * timed_bytes + _CONTEXT_BYTES))
