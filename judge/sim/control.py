"""Driving a loaded simulator. The worker imports this, so it uses the standard library only."""

import ctypes
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from judge.sim.trace import TraceBounds

ROLES = ("in", "out", "inout")
CHECKS = ("bounds", "all", "sampled")  # in the order of `Checks` in core/device.h

_TEXT, _INT, _SIZE = ctypes.c_char_p, ctypes.c_int, ctypes.c_uint64
_SIZES = ctypes.POINTER(_SIZE)
_MODEL = ctypes.CFUNCTYPE(None, _TEXT, ctypes.POINTER(ctypes.c_double))


class SimulatorError(Exception):
    """The simulator refused a request from the judge. It says nothing about the submission."""


class Simulator:
    """The simulated GPUs of this process. `library` serves the CUDA runtime's C API."""

    def __init__(self, library: Path) -> None:
        self.library = ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
        for name, result, arguments in [
            ("stage", _TEXT, [_TEXT, _SIZE]),
            ("unsupported_instructions", _TEXT, []),
            ("set_card", _TEXT, [_TEXT, _TEXT]),
            ("lend", _SIZE, [ctypes.c_void_p, _SIZE, _INT]),
            ("declare", _TEXT, [_SIZE, _TEXT, _SIZE, _INT]),
            ("begin", None, [_INT, _SIZE, _INT, _INT, _INT, _SIZE, ctypes.c_int64, _SIZES]),
            ("end", _TEXT, []),
            ("expect_program", None, [_MODEL, ctypes.c_double]),
            ("interrupt", None, []),
            ("progress", _TEXT, [_SIZES]),
            ("engine_seconds", ctypes.c_double, []),
        ]:
            function = getattr(self.library, f"judge_sim_{name}")
            function.restype, function.argtypes = result, arguments

    def stage(self, program: Path) -> None:
        """Bind the next CUDA module that the process loads to this program image."""
        image = program.read_bytes()
        _raise_if(self.library.judge_sim_stage(image, len(image)))

    def unsupported_instructions(self) -> list[str]:
        """The opcodes in the staged program that give `unsupported` if a thread reaches them."""
        return list(json.loads(self.library.judge_sim_unsupported_instructions()))

    def set_card(self, **properties: int | str) -> None:
        """Override what the GPU reports. The names are those of `Gpu` in core/runtime/gpu.h."""
        for name, value in properties.items():
            _raise_if(self.library.judge_sim_set_card(name.encode(), str(value).encode()))

    def lend(self, host: int, size: int, *, is_written: bool) -> int:
        """Like cudaMalloc, but the bytes are those at `host`. 1 KiB more must be readable."""
        if not (address := self.library.judge_sim_lend(host, size, is_written)):
            raise SimulatorError(f"An array of {size:,} bytes is too large for the simulator")
        return int(address)

    def declare(self, address: int, name: str, element_size: int, role: str) -> None:
        """Name the allocation at `address` for messages. `role` is in, out or inout."""
        role_number = ROLES.index(role)
        _raise_if(self.library.judge_sim_declare(address, name.encode(), element_size, role_number))

    def begin(
        self,
        *,
        checks: str,
        budget: int,
        count: bool = False,
        threads: int = 1,
        multiprocessors: int | None = None,
        rehearse: bool = False,
        seed: int = 0,
        sample_after: int | None = None,
        trace: "TraceBounds | None" = None,
    ) -> None:
        """Start one call of `solve`. The options are described at `protocol.SimOptions`."""
        if sample_after is not None and (count or sample_after < 0):
            raise SimulatorError("sample_after must be 0 or more, and cannot be used with count")
        if trace and (count or rehearse or sample_after is not None or checks != "all"):
            raise SimulatorError("a trace needs every check on every block, and no counters")
        bounds = trace and (_SIZE * 3)(trace.accesses, trace.launches, trace.content_bytes)
        if multiprocessors:
            self.set_card(multiprocessors=multiprocessors)
        allowance = -1 if sample_after is None else min(sample_after, 1 << 62)
        self.library.judge_sim_begin(
            CHECKS.index(checks), budget, count, threads, rehearse, seed, allowance, bounds
        )

    def end(self) -> dict[str, Any]:
        """Finish all queued work, report on the call, and leave the GPU fit for the next."""
        report: dict[str, Any] = json.loads(self.library.judge_sim_end().decode(errors="replace"))
        return report

    def expect_program(self, model: Callable[[bytes], list[float]] | None, issue_ns: float) -> None:
        """Comes before `begin`. `model` is that of ModelledClock, in core/runtime/clock.h."""

        def answer(operations: bytes, ends: "ctypes._Pointer[ctypes.c_double]") -> None:
            for index, end in enumerate(model(operations) if model else ()):
                ends[index] = end

        self._model = _MODEL(answer) if model else _MODEL()
        self.library.judge_sim_expect_program(self._model, issue_ns)

    def interrupt(self) -> None:
        """End the launch in progress, and let the program make no further call."""
        self.library.judge_sim_interrupt()

    def progress(self) -> tuple[str, int, int, int]:
        """The running kernel, if any; the launches so far; its blocks begun; and all its blocks."""
        numbers = (_SIZE * 3)()
        kernel = self.library.judge_sim_progress(numbers).decode(errors="replace")
        return kernel, numbers[0], numbers[1], numbers[2]

    def engine_seconds(self) -> float:
        """CPU time spent simulating so far. Any thread may ask, even during a launch."""
        return float(self.library.judge_sim_engine_seconds())


def _raise_if(complaint: bytes | None) -> None:
    if complaint is not None:
        raise SimulatorError(os.fsdecode(complaint))
