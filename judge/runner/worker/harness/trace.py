"""What one call of `solve` asked of the runtime."""

import ctypes
import math
from collections.abc import Callable
from dataclasses import dataclass

from judge.runner.worker.harness import functions
from judge.runner.worker.harness.api_trace import Words
from judge.runner.worker.harness.timeline import DEFAULT, Timeline

_NON_BLOCKING = 1


@dataclass(eq=False)
class Step:
    """One runtime call."""

    name: str  # without its prefix
    called: str  # as a message names it
    frames: list[int]
    kind: str = "other"  # or acquire, release, kernel, graph, callback, copy, fill, record
    blocks: bool = False  # whether it makes the host wait for the device
    resource: str | None = None  # device, managed, pinned, stream, event or graph
    handle: int = 0
    bytes: int = 0
    stream: int | None = None  # None unless it is work that will run
    source: str | None = None  # pageable, pinned, managed or device
    to: str | None = None
    bit: int = 0
    ahead: int = 0

    def follows(self, other: "Step") -> bool:
        return bool(self.ahead & other.bit)

    def overlaps(self, other: "Step") -> bool:
        """Whether nothing orders the two, so that they may run at the same time."""
        return not self.follows(other) and not other.follows(self)


@dataclass(frozen=True)
class Timing:
    """The time between two events, as solve read it."""

    step: Step
    start: Step  # the records of the two events
    end: Step
    milliseconds: float
    awaited: bool  # whether the host had waited for both, and so could not have read it too early


class Trace:
    """`steps` holds the calls that succeeded, and `held` those whose resource is still out."""

    def __init__(self, timeline: Timeline, memory_at: Callable[[int], str]) -> None:
        self.steps: list[Step] = []
        self.held: list[Step] = []
        self.timings: list[Timing] = []
        self.returned: int | float | None = None
        self._records: dict[int, Step] = {}  # the latest of each event
        self._timeline, self._memory_at = timeline, memory_at
        self._capturing = False

    def of_kind(self, *kinds: str) -> list[Step]:
        return [step for step in self.steps if step.kind in kinds]

    @property
    def work(self) -> list[Step]:
        return [step for step in self.steps if step.stream is not None]

    def holder(self, handle: int) -> Step | None:
        return next((step for step in self.held if step.handle == handle), None)

    def add(self, step: Step, words: Words) -> None:
        self.steps.append(step)
        if step.name in functions.ACQUIRES:
            self._acquire(step, words)
        elif step.name in functions.WORK:
            self._submit(step, words)
        elif step.name in functions.RELEASES:
            step.kind = "release"
            if holder := self.holder(words[0]):
                self.held.remove(holder)
            if words[0]:
                self._order(step, words)
        else:
            self._order(step, words)

    def _acquire(self, step: Step, words: Words) -> None:
        step.kind, step.resource = "acquire", functions.ACQUIRES[step.name][0]
        step.handle, step.bytes = functions.acquired(step.name, words)
        if step.handle:
            self.held.append(step)
        if step.resource == "stream":
            flagged = step.name != "StreamCreate" and words[1] & _NON_BLOCKING
            self._timeline.create(step.handle, non_blocking=bool(flagged))
        elif step.resource == "event":
            self._timeline.create_event(step.handle)

    def _submit(self, step: Step, words: Words) -> None:
        work, stream = functions.WORK[step.name], functions.stream_of(step.name, words)
        step.kind = work.kind
        if work.size:
            step.bytes = math.prod(words[index] for index in work.size)
            step.source, step.to = (
                "device" if index is None else self._memory_at(words[index])
                for index in (work.source, work.to)
            )
        if (self._capturing and stream != DEFAULT) or (work.size and not step.bytes):
            return
        step.stream = stream
        step.bit, step.ahead = self._timeline.submit(stream)
        # Whether the host waits depends on the memory at each end, as well as on the name.
        if work.size and work.stream is None:
            step.blocks = (step.source, step.to) != ("device", "device")
        elif work.kind == "copy":
            step.blocks = step.to == "pageable" or {step.source, step.to} <= {"pageable", "pinned"}
        if step.blocks:
            self._timeline.finish_stream(stream)

    def _order(self, step: Step, words: Words) -> None:
        name, timeline = step.name, self._timeline
        if name in ("StreamBeginCapture", "StreamEndCapture"):
            self._capturing = name == "StreamBeginCapture"
        elif name in functions.DRAINS:
            step.blocks = True
            timeline.finish_all()
            if name == "DeviceReset":
                self.held.clear()
        elif name in functions.STREAM_WAITS:
            step.blocks = True
            timeline.finish_stream(words[0])
        elif name in functions.EVENT_WAITS:
            step.blocks = True
            timeline.finish_event(words[0])
        elif name.startswith("EventRecord") and not self._capturing:
            step.kind, self._records[words[0]] = "record", step
            step.bit, step.ahead = timeline.record(words[0], words[1])
        elif name == "EventElapsedTime" and self._records.keys() >= {words[1], words[2]}:
            start, end = self._records[words[1]], self._records[words[2]]
            awaited = timeline.is_finished(start.bit) and timeline.is_finished(end.bit)
            milliseconds = ctypes.c_float.from_address(words[0]).value
            self.timings.append(Timing(step, start, end, milliseconds, awaited))
        elif name == "StreamWaitEvent" and not self._capturing:
            timeline.await_event(words[0], words[1])
