"""The worker's handle on the interposer, which sits between a submission and the runtime."""

import ctypes
import json
import os
from collections.abc import Callable
from typing import Protocol

import msgspec

from judge.runner.protocol import CallReport


class CallMonitor(Protocol):
    """What counts a submission's calls. A Python submission has one written in Python."""

    def report_crashes(
        self, channel: int, submission: str, send_report: Callable[[], None]
    ) -> None: ...
    def name_buffer(self, address: int, size: int, name: str | None) -> None: ...
    def begin(self, *, poison: bool, pool: bool, cap: int) -> None: ...
    def stay(self) -> None: ...
    def end(self) -> CallReport: ...

    @property
    def returned(self) -> Callable[[], object]: ...


class Interposer:
    """Load it before the runtime, so that a submission's calls reach it first."""

    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path, ctypes.RTLD_GLOBAL)
        self.library.judge_interposer_end.restype = ctypes.c_char_p
        self.returned = self.library.judge_interposer_returned

    def attach(self, runtime: ctypes.CDLL) -> None:
        self.library.judge_interposer_attach(ctypes.c_void_p(runtime._handle))

    def report_crashes(
        self, channel: int, submission: str, send_report: Callable[[], None]
    ) -> None:
        """Report a crash or an exit on `channel`. After an exit or abort, call `send_report`."""
        self._callback = ctypes.CFUNCTYPE(None)(send_report)
        self.library.judge_interposer_report_crashes(
            channel, os.fsencode(submission), self._callback
        )

    def name_buffer(self, address: int, size: int, name: str | None) -> None:
        label = name.encode() if name else None
        self.library.judge_interposer_buffer(ctypes.c_void_p(address), ctypes.c_size_t(size), label)

    def frames(self) -> list[int]:
        """The submission's frames on this thread's stack, as offsets in its library."""
        text = ctypes.create_string_buffer(512)
        self.library.judge_interposer_frames(text, ctypes.c_size_t(len(text)))
        offsets: list[int] = json.loads(text.value)
        return offsets

    def begin(self, *, poison: bool, pool: bool, cap: int) -> None:
        self.library.judge_interposer_begin(poison, pool, ctypes.c_size_t(cap))

    def stay(self) -> None:
        """Give the next call its allocations at the same places as the last."""
        self.library.judge_interposer_stay()

    def expect_program(self) -> None:
        """A whole program has no cap on its memory, and may reset the device."""
        self.library.judge_interposer_expect_program()
        self.begin(poison=False, pool=False, cap=(1 << 64) - 1)

    def allow(self, calls: int) -> None:
        """If this call of solve issues more work than this, send the report and end."""
        self.library.judge_interposer_allow(ctypes.c_uint64(calls))

    def end(self) -> CallReport:
        return msgspec.json.decode(self.library.judge_interposer_end(), type=CallReport)
