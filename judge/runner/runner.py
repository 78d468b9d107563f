"""Running cases in a worker, and starting a new one whenever a case costs the old."""

import contextlib
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from judge.errors import JudgeError
from judge.problem.case import Case
from judge.problem.model import Array, Problem, Sizes
from judge.problem.patterns import Values
from judge.runner.gpu_lock import gpu_lock
from judge.runner.limits import Limits
from judge.runner.process import WorkerDiedError, WorkerProcess
from judge.runner.targets import Program, Target
from judge.runner.watching import harness_request
from judge.runner.worker.executor import Message
from judge.runner.worker.main import HEADER_BYTES

GUARD = 4096  # bytes on each side of a buffer on a GPU; a multiple of cudaMalloc's alignment
SETUP_LIMITS = Limits(seconds=300, memory=1 << 40)


class NoRoomError(JudgeError):
    """The GPU's free memory cannot hold the case."""


class MissingSymbolError(Exception):
    """The program calls a function that neither it nor this device's runtime defines."""


@dataclass(frozen=True)
class Simulate:
    """How the simulator runs a call. A GPU ignores it."""

    checks: str = "all"
    budget: int = 1 << 62  # warp-instructions
    count: bool = False
    threads: int = 1
    multiprocessors: int | None = None  # what the GPU reports from now on
    rehearse: bool = False  # count launches and copies, and run none
    calls: int | None = None  # launches, copies and fills, after which the worker ends


@dataclass(frozen=True)
class Outcome:
    """What came of one call. The arrays are flat views, which the next call overwrites."""

    report: Message | None  # from the call layer, with the simulator's under "simulated"
    death: Message | None
    printed: str
    arrays: Mapping[str, Values] = field(default_factory=dict)
    guards: Mapping[str, tuple[Values, Values]] = field(default_factory=dict)

    @property
    def simulated(self) -> Message:
        return (self.report or {}).get("simulated") or {}


class Runner:
    """One program on one device. `largest` is the most bytes that a case's arrays will take."""

    def __init__(
        self,
        target: Target,
        setup: Message,
        largest: int,
        cancel: threading.Event,
        launcher: Sequence[str] = (),
    ) -> None:
        self.target, self.cancel = target, cancel
        self.free_bytes = 0
        self.has_turn = False  # set by a caller that holds the GPU alone
        self._setup, self._launcher = setup, launcher
        self._shared_bytes = HEADER_BYTES + largest * 9 // 8 + (16 << 20)
        self._guard = GUARD if target.gpu and not launcher else 0
        self._worker: WorkerProcess | None = None
        self._loaded: Program | None = None

    def close(self) -> None:
        worker, self._worker, self._loaded = self._worker, None, None
        if worker:
            worker.close()

    def start(self) -> WorkerProcess:
        """Open the device, which can be done while the program still compiles."""
        if self._worker is None:
            environment, access = self.target.environment, self.target.worker_access(self._setup)
            self._worker = WorkerProcess(
                self._shared_bytes, self.cancel, environment, access, self._launcher
            )
            try:
                opened = self.request({"op": "open", **self._setup}, SETUP_LIMITS)
            except WorkerDiedError as error:
                said = self._worker.take_output().strip() or error.death
                self.close()
                raise JudgeError(f"The worker could not open {self.target.name}: {said}") from None
            self.free_bytes = opened["free_bytes"]
        return self._worker

    def run(
        self, program: Program, case: Case, simulate: Simulate, *, muted: bool = False
    ) -> Outcome:
        """Raises MissingSymbolError if the program cannot be loaded.

        `muted` swallows every launch, in a problem whose calls are watched.
        """
        problem, sizes = case.problem, case.sizes
        buffers = self.lay_out(problem, sizes, case.inputs)
        request = {
            "op": "call",
            **call_request(problem, sizes, case.scalars, buffers),
            "simulate": vars(simulate),
        }
        if problem.is_watched:
            request["harness"] = harness_request(problem, sizes, case.scalars, muted=muted)
        outcome = self.attempt(program, request, self.limits(problem, sizes))
        if self._worker is None:
            return outcome
        arrays, guards = {}, {}
        for array, buffer in zip(problem.arrays, buffers, strict=True):
            start, end = buffer["offset"], buffer["offset"] + buffer["bytes"]
            arrays[array.name] = self.view(start, array.count(sizes), array.dtype)
            guard = buffer["guard"]
            zones = (self.view(at, guard, "uint8") for at in (start - guard, end))
            guards[array.name] = (next(zones), next(zones))
        return Outcome(outcome.report, None, outcome.printed, arrays, guards)

    def attempt(self, program: Program, request: Message, limits: Limits) -> Outcome:
        """Make a request that runs the submission's code, and so may cost the worker."""
        worker = self.start()
        try:
            if self._loaded is not program:
                self._load(program, limits)
            report = self.request(request, limits)
        except WorkerDiedError as error:
            self.close()
            return Outcome(error.report, error.death, worker.take_output())
        if report.get("fault") and self.target.gpu:
            self.close()
        return Outcome(report, None, worker.take_output())

    def request(self, message: Message, limits: Limits) -> Message:
        assert self._worker is not None
        with self._sharing_the_gpu():
            reply = self._worker.request(message, limits)
        if "no_room" in reply:
            raise NoRoomError(f"{self.target.name} has too little free memory: {reply['no_room']}.")
        return reply

    def limits(self, problem: Problem, sizes: Sizes) -> Limits:
        seconds = min(3 + problem.work(sizes) / 2e6, 15)
        if problem.links:  # a library loads hundreds of megabytes of code on its first call
            return Limits(seconds + 30, (8 << 30) + self._shared_bytes)
        # The simulator keeps device memory, and its record of that memory, in the same process.
        return Limits(seconds, ((2 if self.target.gpu else 4) << 30) + self._shared_bytes)

    def lay_out(
        self, problem: Problem, sizes: Sizes, inputs: Mapping[str, Values]
    ) -> list[Message]:
        """Give each array a place in the shared memory, and put the inputs there."""
        buffers, offset = [], HEADER_BYTES
        for array in problem.arrays:
            size = array.count(sizes) * array.item_size
            guard = GUARD if array.memory == "host" else self._guard
            offset += guard
            buffer = _describe(array, offset, size) | {"guard": guard, "shape": array.shape(sizes)}
            if array.is_input:
                values = inputs[array.name].reshape(-1)
                self.view(offset, values.size, array.dtype)[:] = values
                buffer["run_bytes"] = size = values.nbytes
            buffers.append(buffer)
            offset += -(-(size + guard) // 256) * 256
        return buffers

    def view(self, offset: int, count: int, dtype: str) -> Values:
        return np.frombuffer(self.start().memory, dtype, count, offset)

    def _load(self, program: Program, limits: Limits) -> None:
        admit = self.start().admit
        files = {"library": admit(program.build.library), "image": admit(program.image)}
        reply = self.request({"op": "load", **files}, limits)
        if "missing" in reply:
            self.close()
            raise MissingSymbolError(str(reply["missing"]))
        self._loaded = program

    @contextlib.contextmanager
    def _sharing_the_gpu(self) -> Iterator[None]:
        if self.target.gpu is None or self.has_turn:
            yield
        else:
            with gpu_lock(self.target.gpu.uuid, exclusive=False, cancel=self.cancel):
                yield


def call_request(
    problem: Problem, sizes: Sizes, scalars: Mapping[str, float], buffers: list[Message]
) -> Message:
    values = {**sizes, **scalars}
    arguments = [
        {"buffer": p.name} if p.is_pointer else {"dtype": p.dtype, "value": values[p.name]}
        for p in problem.signature.parameters
        if not problem.harness
    ]
    return {"buffers": buffers, "arguments": arguments, "memory_cap": problem.memory_cap(sizes)}


def _describe(array: Array, offset: int, size: int) -> Message:
    return {
        "name": array.name,
        "role": array.role,
        "dtype": array.dtype,
        "memory": array.memory,
        "starts": "given" if array.is_input else "zero" if array.zeroed else "poisoned",
        "offset": offset,
        "bytes": size,
        "item_size": array.item_size,
    }
