"""What a harness is handed: the means to call `solve`, to act as its caller, and to object.

docs/harnesses.md describes it.
"""

import contextlib
import ctypes
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn

from judge.runner.worker.ctype import C_TYPES
from judge.runner.worker.harness import functions
from judge.runner.worker.harness.attempt import Attempt
from judge.runner.worker.harness.timeline import Timeline
from judge.runner.worker.harness.trace import Step, Trace

if TYPE_CHECKING:
    from judge.runner.worker.executor import Executor, Message

VERDICTS = ("wrong_answer", "memory_error", "race", "runtime_error", "rule_violation")

_LAUNCHES = {name for name, work in functions.WORK.items() if work.kind == "kernel"}
_MEMORY_TYPES = {1: "pinned", 2: "device", 3: "managed"}
_NON_BLOCKING, _ON_DEVICE = 1, 3
# A first launch may wait for the whole device while its code loads, so no hold lasts for ever.
_LONGEST_HOLD = 0.05
_HEAD_START = 0.0005  # on a GPU, for work that did not wait for the held stream


class RejectedError(Exception):
    """Ends a harness, whose finding is recorded."""


@dataclass(frozen=True)
class Buffer:
    address: int
    bytes: int
    dtype: str = "uint8"
    memory: str = "device"

    @property
    def values(self) -> Any:
        """The elements, which can be read and assigned by index or slice."""
        if self.memory == "device":
            raise TypeError("only an array in host or pinned memory has values")
        element = C_TYPES[self.dtype]
        return (element * (self.bytes // ctypes.sizeof(element))).from_address(self.address)


class Call:
    def __init__(self, executor: "Executor", request: "Message", given: Mapping[str, Any]) -> None:
        self.findings: list[Message] = []
        self.simulator = executor.simulator
        self._executor, self._request, self._given = executor, request, given
        assert executor.watch is not None
        self._watch, self._timeline = executor.watch, Timeline()
        self._streams: list[int] = []
        self._attempts: list[Attempt] = []
        self._gate = threading.Event()
        self._callbacks: list[object] = []  # which must outlive the work that calls them
        self._cleanup = contextlib.ExitStack()

    def solve(self, **supplied: Any) -> Trace:
        """Call it with the case's arguments, and with `supplied` for the rest or in their place."""
        return self._attempt(None, supplied).trace

    def solve_failing(self, index: int, **supplied: Any) -> Attempt:
        """Like `solve`, but the runtime fails the call numbered `index` among those that can."""
        return self._attempt(index, supplied)

    def reject(
        self, verdict: str, message: str, advice: str | None = None, at: Step | None = None
    ) -> NoReturn:
        if verdict not in VERDICTS:
            raise ValueError(f"the verdict must be one of {', '.join(VERDICTS)}")
        place = {"frames": at.frames if at else [], "launch": bool(at and at.name in _LAUNCHES)}
        self.findings.append({"verdict": verdict, "message": message, "advice": advice, **place})
        raise RejectedError

    def demand_released(self, trace: Trace, keep: int | None = None) -> None:
        """Everything that solve acquired is given back, but for the handle `keep`."""
        for step in trace.held:
            if step.handle != keep:
                what = f"{step.bytes:,} bytes" if step.bytes else f"the {step.resource}"
                release = self._watch.prefix + functions.ACQUIRES[step.name][1]
                message = f"solve never gave back {what} that it got from {step.called}."
                self.reject("memory_error", message, f"Call {release} on every path.", step)

    def demand_finished(self, trace: Trace) -> None:
        """solve waited for all its work."""
        for step in reversed(trace.work):
            if not self._timeline.is_finished(step.bit):
                message = f"solve returned without waiting for {step.called} to finish."
                advice = "The caller reads the result at once. Synchronise before returning."
                self.reject("race", message, advice, step)

    def demand_queued(self, trace: Trace, stream: int) -> None:
        """solve never made the host wait, and the next work in `stream` follows all of its work."""
        for step in trace.steps:
            if step.blocks:
                message = f"{step.called} makes the host wait for the device."
                advice = "solve must only queue work. Let streams and events keep the order."
                self.reject("rule_violation", message, advice, step)
        for step in trace.work:
            if not self._timeline.ahead_in(stream) & step.bit:
                message = f"The caller's stream does not wait for {step.called}."
                advice = "Queue it in that stream, or make that stream wait for an event after it."
                self.reject("race", message, advice, step)

    def allocate(self, size: int) -> Buffer:
        buffer = Buffer(self._executor.device.allocate(size), size)
        self._cleanup.callback(self._release, "Free", buffer.address)
        return buffer

    def stream(self) -> int:
        """A new stream, which does not synchronise with the default one."""
        handle = ctypes.c_uint64()
        self.runtime("StreamCreateWithFlags", ctypes.byref(handle), _NON_BLOCKING)
        self._cleanup.callback(self._release, "StreamDestroy", handle.value)
        self._timeline.create(handle.value, non_blocking=True)
        self._streams.append(handle.value)
        return handle.value

    def copy(self, to: Buffer, source: Buffer, stream: int) -> Step:
        """Queue a copy between two device buffers."""
        self.runtime("MemcpyAsync", to, source, source.bytes, _ON_DEVICE, stream)
        return self._queued("MemcpyAsync", stream)

    def hold(self, stream: int) -> Step:
        """Stall `stream` until solve has returned, or itself waits."""

        def stall(_: int) -> None:
            self._gate.wait(_LONGEST_HOLD)
            if not self.simulator:
                time.sleep(_HEAD_START)

        self._gate.clear()
        self.runtime("LaunchHostFunc", stream, self.callback(stall, "uint64"), 0)
        return self._queued("LaunchHostFunc", stream)

    def wait(self, stream: int) -> None:
        self.runtime("StreamSynchronize", stream)
        self._timeline.finish_stream(stream)

    def callback(self, function: Callable[..., None], *dtypes: str) -> Any:
        """A C function that returns nothing, and takes arguments of these types."""
        pointer = ctypes.CFUNCTYPE(None, *(C_TYPES[dtype] for dtype in dtypes))(function)
        self._callbacks.append(pointer)
        return pointer

    def attribute(self, number: int) -> int:
        value = ctypes.c_int()
        self.runtime("DeviceGetAttribute", ctypes.byref(value), number, 0)
        return value.value

    def runtime(self, name: str, *arguments: Any) -> None:
        """Any runtime function, named without its prefix. It is not traced."""
        if code := self._function(name)(*map(_word, arguments)):
            error = f"{self._watch.prefix}{name} failed with {self._executor.device.explain(code)}"
            if not self._attempts:
                raise RuntimeError(error)
            self.reject("runtime_error", f"After solve had returned, the caller's {error}.")

    def circumstance(self) -> str | None:
        """What the judge did to the last call of solve that its author would not expect."""
        if self._attempts and (failed := self._attempts[-1].failed):
            error = self._executor.device.explain(self._attempts[-1].code)
            return f"In this call, the judge made {failed.called} fail with {error}."
        return None

    def close(self) -> None:
        """Give back what the harness took, once the device is idle."""
        for step in (step for attempt in self._attempts for step in attempt.trace.held):
            if step.name == "HostRegister":  # the array that it locks is about to go
                self._release("HostUnregister", step.handle)
        self._cleanup.close()
        self._executor.device.take_error()

    def release(self, trace: Trace, handle: int) -> None:
        """Give back something that solve handed over."""
        if step := trace.holder(handle):
            trace.held.remove(step)
            self._cleanup.callback(self._release, functions.ACQUIRES[step.name][1], handle)

    def _attempt(self, fail: int | None, supplied: Mapping[str, Any]) -> Attempt:
        executor, watch = self._executor, self._watch
        arguments = [self._argument(p, supplied) for p in self._request["arguments"]]
        trace = Trace(self._timeline, self._memory_at)
        drain, muted = executor.device.synchronize, self._request["muted"]
        attempt = Attempt(trace, self._step, self._gate.set, drain, self._streams, muted, fail)
        self._attempts.append(attempt)
        executor.solve.restype = C_TYPES.get(self._request["returns"])
        watch.watcher = attempt
        try:
            trace.returned = executor.solve(*arguments)
        finally:
            watch.watcher = None
            self._gate.set()
        if watch.trouble:
            raise watch.trouble
        if attempt.stray:
            message = f"{attempt.stray.called} was given something that solve does not hold."
            advice = "Release only what solve acquired, and once. Start each handle as nullptr."
            self.reject("memory_error", message, advice, attempt.stray)
        return attempt

    def _argument(self, parameter: "Message", supplied: Mapping[str, Any]) -> Any:
        name, values = parameter["name"], {**self._given, **supplied}
        if name not in values:
            raise TypeError(f"solve takes {name}; pass it as call.solve({name}=...)")
        value = values[name]
        return C_TYPES[parameter["dtype"]](value) if "dtype" in parameter else _word(value)

    def _step(self, name: str) -> Step:
        called = "a kernel launch" if name in _LAUNCHES else self._watch.prefix + name
        return Step(name, called, self._watch.interposer.frames())

    def _memory_at(self, address: int) -> str:
        attributes = (ctypes.c_int * 64)()  # its type comes first
        if self._function("PointerGetAttributes")(attributes, ctypes.c_void_p(address)):
            self._executor.device.take_error()  # some runtimes fail on memory that they do not know
        return _MEMORY_TYPES.get(attributes[0], "pageable")

    def _queued(self, name: str, stream: int) -> Step:
        bit, ahead = self._timeline.submit(stream)
        return Step(name, self._watch.prefix + name, [], stream=stream, bit=bit, ahead=ahead)

    def _function(self, name: str) -> Any:
        return getattr(self._watch.runtime, self._watch.prefix + name)

    def _release(self, name: str, handle: int) -> None:
        # The layer keeps its own account of device memory.
        library = self._watch.interposer.library if name == "Free" else self._watch.runtime
        getattr(library, self._watch.prefix + name)(ctypes.c_void_p(handle))


def _word(value: Any) -> Any:
    value = value.address if isinstance(value, Buffer) else value
    return ctypes.c_void_p(value) if isinstance(value, int) else value
