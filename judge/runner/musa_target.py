"""A Moore Threads GPU, through mcc and libmusart. None of this has run on one."""

import json
import os
import re
import sys
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from judge.errors import JudgeError
from judge.runner import musa_gpus
from judge.runner.gpus import Gpu
from judge.runner.musa_gpus import PROFILES, Profile
from judge.runner.targets import Program, Target, interposer_library, selecting
from judge.runner.worker.executor import Message
from judge.sandbox.policy import Access
from judge.sandbox.process import run_tool
from judge.toolchain.mcc import NO_SDK, Sdk, compile_musa, find_sdk
from judge.toolchain.source import Source


class NoMusaGpuError(JudgeError):
    pass


@dataclass(frozen=True, kw_only=True)
class MusaTarget(Target):
    sdk: Sdk

    advisory_speed = True

    def versions(self) -> dict[str, str]:
        return {"mcc": self.sdk.version}

    def sanitizer(self) -> None:
        return None

    def build(self, source: Source, cancel: threading.Event) -> Program:
        assert self.gpu is not None
        return Program(compile_musa(source, self.sdk, self.gpu.architecture, cancel), None)

    def setup(
        self, cancel: threading.Event, progress: Callable[[int, int], None] | None = None
    ) -> Message:
        interposer, runtime = interposer_library("musa", cancel), self.sdk.runtime
        return {
            "kind": self.kind,
            "prefix": "musa",
            "layer": str(interposer),
            "runtime": str(runtime),
        }


def musa_target(index: int = 0) -> MusaTarget:
    """Raises NoMusaCardError, with what to install."""
    if (sdk := find_sdk()) is None:
        raise NoMusaGpuError(NO_SDK)
    loader_path = [str(sdk.runtime.parent), os.environ.get("LD_LIBRARY_PATH")]
    environment = {name: value for name, value in os.environ.items() if name.startswith("MUSA_")}
    environment["LD_LIBRARY_PATH"] = ":".join(filter(None, loader_path))
    facts = _ask_for_gpus(sdk, environment)[index]
    architecture = facts["major"] * 10 + facts["minor"]
    known = next((p for p in PROFILES.values() if p.architecture == architecture), None)
    environment |= selecting("MUSA_VISIBLE_DEVICES", index)
    gpu = Gpu(
        name=facts["name"] or f"mp_{architecture}",
        uuid="musa-" + re.sub(r"\W", "", environment["MUSA_VISIBLE_DEVICES"]),
        architecture=architecture,
        driver=0,
        multiprocessors=facts["multiprocessors"],
        memory=facts["memory"],
        l2_bytes=max(facts["l2"], (known and known.l2_bytes) or 0),
        peak_bandwidth=known.peak_bandwidth if known else 0,
    )
    alike = Profile(gpu.name, architecture, facts["warp"], facts["shared"], gpu.multiprocessors)
    return MusaTarget(
        "musa",
        gpu,
        simulated_gpu=alike.properties,
        environment=environment,
        access=Access((sdk.root,)),
        sdk=sdk,
    )


def _ask_for_gpus(sdk: Sdk, environment: Mapping[str, str]) -> list[dict[str, Any]]:
    """A runtime that does not suit the driver can abort, so a child asks it."""
    command = [sys.executable, "-I", "-S", musa_gpus.__file__, str(sdk.runtime)]
    run = run_tool(command, env=environment, timeout=120)
    listed = re.search(r"^cards: (\[.+\])$", run.output, re.M)
    if run.status != 0 or not listed:
        lines = run.output.strip().splitlines() if run.status else ["it counts none"]
        said = lines[-1] if lines else f"it ended with status {run.status}"
        raise NoMusaGpuError(
            f"The MUSA runtime in {sdk.root} found no GPU ({said}); install the driver that "
            "suits this SDK, or use --device sim."
        )
    gpus: list[dict[str, Any]] = json.loads(listed[1])
    return gpus
