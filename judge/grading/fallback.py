"""With the device `auto`, the simulator takes over from a GPU that turns out to be unusable."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from judge.errors import GpuUnusableError, JudgeError
from judge.problem.model import Problem
from judge.runner.targets import Targets, suited
from judge.toolchain.build import Build, Need
from judge.toolchain.nvcc import SIMULATED_ARCHITECTURE

_Value = TypeVar("_Value")


def with_fallback(
    device: str,
    problem: Problem,
    choose: Callable[[str], Targets],
    work: Callable[[Targets], _Value],
) -> _Value:
    """`work` starts again from the beginning, so that all of its result is from one device."""
    targets = choose(device)
    if targets.main.backend.gpu is None:
        return work(suited(targets, problem))
    try:
        return work(replace(suited(targets, problem), may_fall_back=device == "auto"))
    except GpuUnusableError as unusable:
        try:
            simulator = choose("sim")
        except JudgeError:  # it does not run this language
            raise unusable from None
        if device != "auto":
            raise JudgeError(f"{unusable} To judge without the GPU, use --device sim.") from None
        why = " ".join(str(unusable).split())
    return work(replace(suited(simulator, problem), why_not_gpu=why))


def check_gpu_is_new_enough(targets: Targets, build: Build) -> None:
    """Raises GpuUnusableError if the simulator may have the instructions that the GPU lacks."""
    gpu = targets.main.backend.gpu
    if gpu is None or not targets.may_fall_back:
        return
    if build.needs is Need.NEWER_GPU and gpu.architecture < SIMULATED_ARCHITECTURE:
        raise GpuUnusableError(
            f"This file needs a newer GPU than the {gpu.name} (sm_{gpu.architecture})."
        )
