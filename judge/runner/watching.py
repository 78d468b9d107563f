"""The judge's side of a harness: building the watch, and what a call's request adds for it."""

import threading
from collections.abc import Mapping
from pathlib import Path

from judge.problem.model import Problem, Sizes
from judge.runner.worker.executor import Message
from judge.toolchain.native import shared_library

_WATCH = Path(__file__).parent / "api_trace"
_PLAIN = "def harness(call):\n    call.solve()\n"


def with_watch(setup: Message, cancel: threading.Event) -> Message:
    flags = ["-O2", "-fvisibility=hidden", f"-DJUDGE_PREFIX={setup['prefix']}"]
    watch = shared_library("api_trace", _WATCH, flags, link_flags=["-ldl"], cancel=cancel)
    return {**setup, "watch": str(watch)}


def harness_request(
    problem: Problem, sizes: Sizes, scalars: Mapping[str, float], *, muted: bool
) -> Message:
    harness = problem.harness
    return {
        "path": str(harness.path) if harness else "<harness>",
        "text": harness.text if harness else _PLAIN,
        "values": {**sizes, **scalars},
        "arguments": [
            {"name": p.name, **({"dtype": p.dtype} if p.is_data and not p.is_pointer else {})}
            for p in problem.signature.parameters
        ],
        "returns": problem.signature.returned_dtype,
        "muted": muted,
    }
