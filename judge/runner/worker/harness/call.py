"""The `call` argument of a harness: it calls `solve`, acts as its caller, and can reject it.

docs/harnesses.md describes it.
"""

import contextlib
import ctypes
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from judge.runner.protocol import Harness, InjectedFailure, Objection
from judge.runner.worker.ctype import C_TYPES
from judge.runner.worker.device import Device
from judge.runner.worker.harness import functions
from judge.runner.worker.harness.api_trace import ApiTrace
from judge.runner.worker.harness.attempt import Attempt
from judge.runner.worker.harness.timeline import Timeline
from judge.runner.worker.harness.trace import Step, Trace
from judge.sim.control import Simulator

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
    def __init__(
        self,
        harness: Harness,
        given: Mapping[str, Any],
        solve: Any,
        device: Device,
        api_trace: ApiTrace,
        simulator: Simulator | None,
    ) -> None:
        self.objection: Objection | None = None
        self.handed_over = 0  # bytes that solve leaves for its caller to free
        self.simulator = simulator
        self._harness, self._given, self._solve, self._device = harness, given, solve, device
        self._api, self._timeline = api_trace, Timeline()
        self._streams: list[int] = []
        self._attempts: list[Attempt] = []
        self._resume = threading.Event()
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
        self._reject(verdict, "harness", at, message=str(message), advice=advice)

    def _reject(self, verdict: Any, variant: str, at: Step | None, **parameters: Any) -> NoReturn:
        found = Objection(verdict, variant, parameters, at.frames if at else [])
        self.objection = self.objection or found
        raise RejectedError

    def demand_released(self, trace: Trace, keep: int | None = None) -> None:
        """solve released everything that it acquired, except the handle `keep`."""
        for step in trace.held:
            if step.handle != keep:
                self._reject(
                    "memory_error",
                    "memory_not_released" if step.bytes else "not_released",
                    step,
                    bytes=step.bytes,
                    resource=step.resource,
                    called=step.called,
                    release=self._api.prefix + functions.ACQUIRES[step.name][1],
                )

    def demand_finished(self, trace: Trace) -> None:
        """solve waited for all its work."""
        for step in reversed(trace.work):
            if not self._timeline.is_finished(step.bit):
                self._reject("race", "unfinished", step, called=step.called)

    def demand_queued(self, trace: Trace, stream: int) -> None:
        """solve never made the host wait, and the next work in `stream` follows all of its work."""
        for step in trace.steps:
            if step.blocks:
                self._reject("rule_violation", "blocks", step, called=step.called)
        for step in trace.work:
            if not self._timeline.ahead_in(stream) & step.bit:
                self._reject("race", "not_awaited", step, called=step.called)

    def allocate(self, size: int) -> Buffer:
        buffer = Buffer(self._device.allocate(size), size)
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
            self._resume.wait(_LONGEST_HOLD)
            if not self.simulator:
                time.sleep(_HEAD_START)

        self._resume.clear()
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
            called, error = self._api.prefix + name, self._device.explain(code)
            if not self._attempts:
                raise RuntimeError(f"{called} failed with {error}")
            self._reject("runtime_error", "after_solve", None, called=called, error=error)

    def injected(self) -> InjectedFailure | None:
        """The runtime call that the judge made fail in the last call of solve."""
        if self._attempts and (failed := self._attempts[-1].failed):
            return InjectedFailure(failed.called, self._device.explain(self._attempts[-1].code))
        return None

    def close(self) -> None:
        """Give back what the harness took, once the device is idle."""
        for step in (step for attempt in self._attempts for step in attempt.trace.held):
            if step.name == "HostRegister":  # the locked array is about to be freed
                self._release("HostUnregister", step.handle)
        self._cleanup.close()
        self._device.take_error()

    def release(self, trace: Trace, handle: int) -> None:
        """Give back something that solve handed over."""
        if step := trace.holder(handle):
            trace.held.remove(step)
            self.handed_over += step.bytes
            self._cleanup.callback(self._release, functions.ACQUIRES[step.name][1], handle)

    def _attempt(self, fail: int | None, supplied: Mapping[str, Any]) -> Attempt:
        api, parameters = self._api, self._harness.parameters
        arguments = [self._argument(name, dtype, supplied) for name, dtype in parameters.items()]
        trace = Trace(self._timeline, self._memory_at)
        drain, muted = self._device.synchronize, self._harness.muted
        attempt = Attempt(trace, self._step, self._resume.set, drain, self._streams, muted, fail)
        self._attempts.append(attempt)
        self._solve.restype = C_TYPES.get(self._harness.returns or "")
        api.listener = attempt
        try:
            trace.returned = self._solve(*arguments)
        finally:
            api.listener = None
            self._resume.set()
        if api.trouble:
            raise api.trouble
        if attempt.stray:
            self._reject("memory_error", "not_held", attempt.stray, called=attempt.stray.called)
        return attempt

    def _argument(self, name: str, dtype: str | None, supplied: Mapping[str, Any]) -> Any:
        values = {**self._given, **supplied}
        if name not in values:
            raise TypeError(f"solve takes {name}; pass it as call.solve({name}=...)")
        value = values[name]
        return C_TYPES[dtype](value) if dtype else _word(value)

    def _step(self, name: str) -> Step:
        called = "a kernel launch" if name in _LAUNCHES else self._api.prefix + name
        return Step(name, called, self._api.interposer.frames())

    def _memory_at(self, address: int) -> str:
        attributes = (ctypes.c_int * 64)()  # its type comes first
        if self._function("PointerGetAttributes")(attributes, ctypes.c_void_p(address)):
            self._device.take_error()  # some runtimes fail on memory that they do not know
        return _MEMORY_TYPES.get(attributes[0], "pageable")

    def _queued(self, name: str, stream: int) -> Step:
        bit, ahead = self._timeline.submit(stream)
        return Step(name, self._api.prefix + name, [], stream=stream, bit=bit, ahead=ahead)

    def _function(self, name: str) -> Any:
        return getattr(self._api.runtime, self._api.prefix + name)

    def _release(self, name: str, handle: int) -> None:
        # The interposer keeps its own record of device memory.
        library = self._api.interposer.library if name == "Free" else self._api.runtime
        getattr(library, self._api.prefix + name)(ctypes.c_void_p(handle))


def _word(value: Any) -> Any:
    value = value.address if isinstance(value, Buffer) else value
    return ctypes.c_void_p(value) if isinstance(value, int) else value
