"""One call of `solve` that is traced. The judge may answer some of its runtime calls itself."""

import ctypes
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from judge.runner.worker.harness import functions
from judge.runner.worker.harness.api_trace import Words
from judge.runner.worker.harness.trace import Step, Trace

INVALID_VALUE, NO_MEMORY, OUT_OF_RESOURCES, UNKNOWN = 1, 2, 701, 999


@dataclass
class Attempt:
    trace: Trace
    step: Callable[[str], Step]  # names a call, and finds its line
    stalling: Callable[[], None]  # told before any call that may wait for the device
    drain: Callable[[], object]
    callers_streams: Collection[int]
    muted: bool  # kernel launches are dropped
    fail: int | None  # which of the calls that can fail does, counting from 0

    failed: Step | None = None
    code: int = 0  # the status that it failed with
    ignored: Step | None = None  # the first work that was issued after that
    stray: Step | None = None  # the first release of something that was not solve's to release
    _fallible: int = field(default=0, init=False)
    _last_error: int = field(default=0, init=False)

    def before(self, name: str, words: Words) -> int | None:
        work = functions.WORK.get(name)
        if _may_wait(name):
            self.stalling()
        if name in ("GetLastError", "PeekAtLastError") and self._last_error:
            code = self._last_error
            self._last_error = 0 if name == "GetLastError" else code
            return code
        if name in functions.RELEASES and words[0] and not self.trace.holder(words[0]):
            if (self.failed and name != "HostUnregister") or words[0] in self.callers_streams:
                self.stray = self.stray or self.step(name)
                return INVALID_VALUE
            return None
        if work and self.failed and work.kind == "kernel" and self.code == OUT_OF_RESOURCES:
            return self.code  # one check may serve several launches
        if work and self.failed:  # it would run on pointers that were never set
            self.ignored = self.ignored or self.step(name)
            self._last_error = INVALID_VALUE
            return INVALID_VALUE
        if work or name in functions.ACQUIRES or name in functions.SYNCHRONIZES:
            self._fallible += 1
            if self._fallible - 1 == self.fail:
                return self._fail(name, words)
        return 0 if self.muted and work and work.kind in ("kernel", "graph") else None

    def after(self, name: str, words: Words, status: int) -> None:
        if status == 0:
            self.trace.add(self.step(name), words)

    def _fail(self, name: str, words: Words) -> int:
        self.failed, self.code = self.step(name), UNKNOWN
        if name in functions.ACQUIRES:
            self.code = NO_MEMORY
            if name != "HostRegister" and words[0]:
                ctypes.c_uint64.from_address(words[0]).value = 0
        elif name.startswith("Launch"):
            self.code = OUT_OF_RESOURCES
        else:
            self.drain()  # a real wait that reports an error has waited too
        self._last_error = self.code
        return self.code


def _may_wait(name: str) -> bool:
    if work := functions.WORK.get(name):
        return bool(work.size) and work.stream is None
    waits = functions.DRAINS | functions.STREAM_WAITS | functions.EVENT_WAITS
    return name in waits or functions.ACQUIRES.get(name, ("",))[0] in functions.MEMORY
