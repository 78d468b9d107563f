"""A Moore Threads GPU, through mcc and libmusart. None of this has run on one."""

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from judge.errors import JudgeError
from judge.result import Device
from judge.runner import musa_gpus
from judge.runner.backend import (
    GPU_CHECKS,
    Capabilities,
    Engine,
    Program,
    Timing,
    WorkerOptions,
    pick,
)
from judge.runner.backends.native import with_interposer
from judge.runner.connection import Connection
from judge.runner.gpus import Gpu, selecting
from judge.runner.musa_gpus import PROFILES, MusaProfile
from judge.runner.process import gpu_access, start_worker
from judge.runner.protocol import Open
from judge.runner.shared_memory import SharedMemory
from judge.sandbox.policy import Access
from judge.sandbox.process import run_tool
from judge.toolchain.build import Build
from judge.toolchain.languages import Mcc
from judge.toolchain.mcc import NO_SDK, Sdk, find_sdk


class NoMusaGpuError(JudgeError):
    pass


@dataclass(frozen=True)
class MusaBackend:
    gpu: Gpu
    profile: MusaProfile
    compiler: Mcc
    environment: Mapping[str, str]

    @property
    def device(self) -> Device:
        return Device("musa", self.gpu.name)

    @property
    def capabilities(self) -> Capabilities:
        return Capabilities(Engine.GPU, GPU_CHECKS, Timing.MEASURED, musa=self.profile)

    def versions(self) -> dict[str, str]:
        return self.compiler.versions()

    def program(self, build: Build) -> Program:
        return Program(build)

    def connect(self, options: WorkerOptions, memory: SharedMemory) -> Connection:
        sdk = self.compiler.sdk
        opening = with_interposer(Open(prefix="musa", runtime=str(sdk.runtime)), options)
        access = gpu_access(sdk.runtime) | Access((sdk.root,))
        return start_worker(self.gpu.name, opening, options, memory, self.environment, access)


@dataclass(frozen=True)
class _Facts:
    """What libmusart says of one GPU."""

    name: str
    major: int
    minor: int
    warp: int
    shared: int
    multiprocessors: int
    l2: int
    memory: int


def find_musa_backend(index: int = 0) -> MusaBackend:
    """Raises NoMusaGpuError, with what to install."""
    if (sdk := find_sdk()) is None:
        raise NoMusaGpuError(NO_SDK)
    loader_path = [str(sdk.runtime.parent), os.environ.get("LD_LIBRARY_PATH")]
    environment = {name: value for name, value in os.environ.items() if name.startswith("MUSA_")}
    environment["LD_LIBRARY_PATH"] = ":".join(filter(None, loader_path))
    facts = pick(_ask_for_gpus(sdk, environment), index)
    architecture = facts.major * 10 + facts.minor
    known = next((p for p in PROFILES.values() if p.architecture == architecture), None)
    environment |= selecting("MUSA_VISIBLE_DEVICES", index)
    gpu = Gpu(
        name=facts.name or f"mp_{architecture}",
        uuid="musa-" + re.sub(r"\W", "", environment["MUSA_VISIBLE_DEVICES"]),
        architecture=architecture,
        driver=0,
        multiprocessors=facts.multiprocessors,
        memory=facts.memory,
        l2_bytes=max(facts.l2, (known and known.l2_bytes) or 0),
        peak_bandwidth=known.peak_bandwidth if known else 0,
    )
    profile = MusaProfile(gpu.name, architecture, facts.warp, facts.shared, gpu.multiprocessors)
    return MusaBackend(gpu, profile, Mcc(architecture, sdk), environment)


def _ask_for_gpus(sdk: Sdk, environment: Mapping[str, str]) -> list[_Facts]:
    """A runtime that does not suit the driver can abort, so a child process asks it."""
    command = [sys.executable, "-I", "-S", musa_gpus.__file__, str(sdk.runtime)]
    run = run_tool(command, env=environment, timeout=120)
    listed = re.search(r"^gpus: (\[.+\])$", run.output, re.M)
    if run.status != 0 or not listed:
        lines = run.output.strip().splitlines() if run.status else ["it counts none"]
        said = lines[-1] if lines else f"it ended with status {run.status}"
        raise NoMusaGpuError(
            f"The MUSA runtime in {sdk.root} found no GPU ({said}); install the driver that "
            "suits this SDK, or use --device sim."
        )
    return msgspec.json.decode(listed[1], type=list[_Facts])
