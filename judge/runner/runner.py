"""Running cases in a worker, and starting a new worker whenever a case ends the old one."""

import contextlib
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

import numpy as np

from judge.problem.case import Case
from judge.problem.elements import device_type, packed, unpacked
from judge.problem.model import Problem, Sizes
from judge.problem.patterns import Values
from judge.runner import large_arrays, protocol
from judge.runner.backend import Backend, Program, WorkerOptions
from judge.runner.connection import SETUP_LIMITS, Connection, WorkerDiedError
from judge.runner.gpu_lock import Patience, gpu_lock
from judge.runner.limits import Limits
from judge.runner.protocol import HEADER_BYTES, Argument, Buffer, CallReport, Died, Invocation
from judge.runner.shared_memory import SharedMemory
from judge.sandbox.process import CancelledError
from judge.sim.protocol import SimOptions, SimReport

GUARD = 4096  # bytes on each side of a buffer on a GPU; a multiple of cudaMalloc's alignment
_SLOWEST_SIMULATION = 10_000_000  # warp-instructions a second, on a slow and busy machine
_GAP = 1024  # after each array, for the simulator's wide reads
_WAIT_TO_CLOSE = 1  # seconds, for another job's timing to end
_PLAIN_HARNESS = "def harness(call):\n    call.solve()\n"
_NO_REPORT, _NOT_SIMULATED = CallReport(), SimReport()
_COMPILER_BYTES = 1 << 30  # each is a copy of the worker, and the pages that they share count too

_Reply = TypeVar("_Reply")


class MissingSymbolError(Exception):
    """The program calls a function that neither it nor this device's runtime defines."""


@dataclass(frozen=True)
class Outcome:
    """What one call did. The arrays are flat views, which the next call overwrites."""

    report: CallReport = _NO_REPORT
    death: Died | None = None
    printed: str = ""
    arrays: Mapping[str, Values] = field(default_factory=dict)  # empty if the worker is gone
    guards: Mapping[str, tuple[Values, Values]] = field(default_factory=dict)

    @property
    def simulated(self) -> SimReport:
        return self.report.simulated or _NOT_SIMULATED


class Runner:
    """Runs programs on one back end."""

    def __init__(self, backend: Backend, options: WorkerOptions) -> None:
        self.backend, self.cancel, self._options = backend, options.cancel, options
        self.free_bytes = 0
        self.holds_gpu = False  # set by a caller that holds the exclusive GPU lock
        self._guard = GUARD if backend.gpu and not options.launcher else 0
        self._worker: Connection | None = None
        self._loaded: Program | None = None
        self._memory: SharedMemory | None = None

    def end_worker(self) -> None:
        """The next call gets a new one."""
        if worker := self._take_worker():
            with self._turn_to_close():
                worker.close()

    def close(self) -> None:
        self.end_worker()
        self._memory = None

    def abandon(self) -> None:
        """Close, but do not wait until the device and the memory are free, which is slow."""
        if worker := self._take_worker():
            with self._turn_to_close() as turn:
                worker.kill()
                turn.callback(worker.close)
                threading.Thread(target=turn.pop_all().close, daemon=True).start()
        self._memory = None

    def start(self) -> Connection:
        """Open the device, which can be done while the program still compiles."""
        if self._worker is None:
            with contextlib.ExitStack() as unless_opened:
                worker = self.backend.connect(self._options, self._shared())
                unless_opened.callback(worker.close)
                with self._sharing_the_gpu():
                    self.free_bytes = worker.open()
                unless_opened.pop_all()
            self._worker = worker
        return self._worker

    def start_for_large_cases(self) -> None:
        """Start, and pay now for the pages that the largest case will need."""
        memory, size = self._shared(), self._options.shared_bytes
        touching = threading.Thread(target=lambda: memory.touch(size), daemon=True)
        touching.start()
        self.start()
        touching.join()
        if self.backend.capabilities.pins:
            self._request(protocol.Pin(size), protocol.Done)

    def run(
        self,
        program: Program,
        case: Case,
        simulate: SimOptions,
        *,
        most_calls: int | None = None,
        muted: bool = False,
        told: Sizes | None = None,
    ) -> Outcome:
        """Raises MissingSymbolError if the program cannot be loaded.

        `muted` drops every launch, in a problem whose calls are traced. `told` are the size
        arguments of solve, if they are not the case's. They may be outside the limits.
        """
        problem, sizes = case.problem, case.sizes
        buffers = self._lay_out(problem, sizes, case.inputs)
        invocation = _invocation(problem, sizes, {**case.scalars, **(told or {})}, buffers)
        harness = _harness(case, muted=muted) if problem.is_traced else None
        request = protocol.Call(
            invocation, simulate, most_calls, harness, _are_timed(problem, sizes)
        )
        limits = self._limits(problem, sizes)
        wall = limits.wall_seconds + (simulate.sample_after or 0) / _SLOWEST_SIMULATION
        outcome = self._attempt(program, request, replace(limits, wall_seconds=wall))
        if self._worker is None:
            return outcome
        arrays, guards = {}, {}
        for buffer in buffers:
            start, end, guard = buffer.offset, buffer.offset + buffer.bytes, buffer.guard
            stored = self._view(start, buffer.bytes // buffer.item_size, buffer.dtype)
            arrays[buffer.name] = unpacked(stored, buffer.dtype)
            guards[buffer.name] = self._view(start - guard, guard), self._view(end, guard)
        return Outcome(outcome.report, None, outcome.printed, arrays, guards)

    def compile_for(
        self, program: Program, problem: Problem, sizes: Sizes, scalars: Mapping[str, float]
    ) -> Outcome:
        """Start compiling the kernels that a Python solve launches for these arguments."""
        buffers = self._lay_out(problem, sizes, None)
        request = protocol.Call(
            _invocation(problem, sizes, scalars, buffers),
            SimOptions(),
            has_timed_sizes=_are_timed(problem, sizes),
            compile_only=True,
        )
        limits = self._limits(problem, sizes)
        memory = limits.memory + protocol.COMPILERS * _COMPILER_BYTES
        return self._attempt(program, request, replace(limits, memory=memory))

    def rehearse(
        self,
        program: Program,
        case: Case,
        sizes: Sizes,
        simulate: SimOptions,
        most_calls: int | None,
    ) -> Outcome:
        """Tell solve other sizes than those of the case's arrays. No launch runs in full."""
        assert simulate.rehearse
        buffers = self._lay_out(case.problem, case.sizes, case.inputs)
        invocation = _invocation(case.problem, sizes, case.scalars, buffers)
        request = protocol.Call(invocation, simulate, most_calls)
        return self._attempt(program, request, self._limits(case.problem, case.sizes))

    def stage(
        self,
        problem: Problem,
        sizes: Sizes,
        scalars: Mapping[str, float],
        inputs: Mapping[str, Values],
    ) -> None:
        """Prepare for timed calls. Each input may be longer than its array."""
        assert self.backend.gpu is not None
        invocation = _invocation(problem, sizes, scalars, self._lay_out(problem, sizes, inputs))
        flush_bytes = max(2 * self.backend.gpu.l2_bytes, 8 << 20)
        self._request(protocol.Stage(invocation, flush_bytes), protocol.Done)

    def time(
        self,
        program: Program,
        problem: Problem,
        sizes: Sizes,
        shifts: Mapping[str, int],
        place: int,
    ) -> Outcome:
        """One timed call. `shifts` says at which element of its staged values each input starts."""
        in_bytes = {array.name: shifts[array.name] * array.item_size for array in problem.inputs}
        return self._attempt(program, protocol.Time(in_bytes, place), self._limits(problem, sizes))

    def sample(self, output: str, dtype: str, starts: Sequence[int], length: int) -> Values:
        """`length` elements from each of these places in an output of the last timed call."""
        size = device_type(dtype).itemsize
        request = protocol.Sample(output, [start * size for start in starts], length * size)
        self._request(request, protocol.Done)
        return unpacked(self._view(HEADER_BYTES, len(starts) * length, dtype).copy(), dtype)

    def probe(self, pause: float) -> float:
        """The microseconds that a trivial operation takes, after a pause."""
        return self._request(protocol.Probe(pause), protocol.Probed).nanoseconds / 1e3

    def _attempt(self, program: Program, request: protocol.Request, limits: Limits) -> Outcome:
        """Make a request that runs the submission's code, and so may end the worker."""
        worker = self.start()
        try:
            if self._loaded is not program:
                self._load(program, limits)
            report = self._request(request, CallReport, limits)
        except WorkerDiedError as error:
            self.end_worker()
            return Outcome(error.report or _NO_REPORT, error.death, worker.take_output())
        if report.fault and self.backend.gpu:
            self.end_worker()
        return Outcome(report, None, worker.take_output())

    def _request(
        self, message: protocol.Request, expected: type[_Reply], limits: Limits = SETUP_LIMITS
    ) -> _Reply:
        if self.cancel.is_set():
            raise CancelledError
        worker = self.start()
        with self._sharing_the_gpu():
            try:
                reply = worker.request(message, limits)
            except WorkerDiedError:
                worker.close()  # before another job times, because a kernel may still be running
                raise
        if isinstance(reply, protocol.MissingSymbol) and isinstance(message, protocol.Load):
            self.end_worker()
            raise MissingSymbolError(reply.symbol)
        if not isinstance(reply, expected):
            raise WorkerDiedError(Died("garbled"))
        return reply

    def _limits(self, problem: Problem, sizes: Sizes) -> Limits:
        seconds, shared = min(3 + problem.work(sizes) / 2e6, 15), self._options.shared_bytes
        if problem.links:  # a library loads hundreds of megabytes of code on its first call
            return Limits(seconds + 30, (8 << 30) + shared)
        # The simulator keeps device memory, and its record of that memory, in the same process.
        return Limits(seconds, ((2 if self.backend.gpu else 4) << 30) + shared)

    def _lay_out(
        self, problem: Problem, sizes: Sizes, inputs: Mapping[str, Values] | None
    ) -> list[Buffer]:
        """Give each array a place in the shared memory, and put the inputs there, if any."""
        buffers, offset = [], HEADER_BYTES
        for array in problem.arrays:
            size, given = array.count(sizes) * array.item_size, 0
            guard = GUARD if array.memory == "host" else self._guard
            offset += guard
            starts: Literal["given", "zero", "poisoned"] = "poisoned"
            if array.is_input and inputs is not None:
                values = packed(inputs[array.name].reshape(-1), array.dtype)
                starts, given = "given", values.nbytes
                self._shared().touch(offset + given)
                large_arrays.copy(self._view(offset, values.size, array.dtype), values)
            elif array.is_input or array.zeroed:
                starts = "zero"
            buffers.append(
                Buffer(
                    name=array.name,
                    role=array.role,
                    dtype=array.dtype,
                    memory=array.memory,
                    starts=starts,
                    shape=array.shape(sizes),
                    item_size=array.item_size,
                    offset=offset,
                    bytes=size,
                    given_bytes=given,
                    guard=guard,
                    gpu=array.gpu,
                )
            )
            offset += -(-(max(size, given) + guard + _GAP) // 256) * 256
        return buffers

    def _view(self, offset: int, count: int, dtype: str = "uint8") -> Values:
        return np.frombuffer(self._shared().bytes, device_type(dtype), count, offset)

    def _shared(self) -> SharedMemory:
        """It outlives a worker, because new pages are slow to get."""
        self._memory = self._memory or SharedMemory(self._options.shared_bytes)
        return self._memory

    def _take_worker(self) -> Connection | None:
        worker, self._worker, self._loaded = self._worker, None, None
        return worker

    def _load(self, program: Program, limits: Limits) -> None:
        admit = self.start().admit
        image = admit(program.image) if program.image else None
        load = protocol.Load(admit(program.build.library), image, program.flat)
        self._request(load, protocol.Done, limits)
        self._loaded = program

    @contextlib.contextmanager
    def _sharing_the_gpu(self, give_up: threading.Event | None = None) -> Iterator[None]:
        with contextlib.ExitStack() as held:
            if self.backend.gpu and not self.holds_gpu:
                for gpu in (self.backend.gpu, *self.backend.capabilities.peers):
                    cancel = give_up or self.cancel
                    held.enter_context(gpu_lock(gpu.uuid, exclusive=False, cancel=cancel))
            yield

    def _turn_to_close(self) -> contextlib.ExitStack:
        """Destroying a context disturbs the GPU, so it should not happen while a job times."""
        turn = contextlib.ExitStack()
        with contextlib.suppress(CancelledError):
            turn.enter_context(self._sharing_the_gpu(Patience(_WAIT_TO_CLOSE)))
        return turn


def shared_bytes_for(largest: int) -> int:
    """Shared memory for cases whose arrays take up to `largest` bytes, and for timing them."""
    return HEADER_BYTES + largest * 9 // 8 + (16 << 20)


def _are_timed(problem: Problem, sizes: Sizes) -> bool:
    return problem.speed is not None and sizes == problem.speed.timed


def _invocation(
    problem: Problem, sizes: Sizes, scalars: Mapping[str, float], buffers: list[Buffer]
) -> Invocation:
    values = {**sizes, **scalars}
    arguments = [
        Argument(p.name, p.dtype, p.is_pointer, values.get(p.name, 0))
        for p in problem.signature.parameters
        if problem.speed or not problem.harness
    ]
    return Invocation(buffers, arguments, problem.memory_cap(sizes))


def _harness(case: Case, *, muted: bool) -> protocol.Harness:
    harness, signature = case.problem.harness, case.problem.signature
    return protocol.Harness(
        path=str(harness.path) if harness else "<harness>",
        text=harness.text if harness else _PLAIN_HARNESS,
        values={**case.sizes, **case.scalars},
        parameters={
            p.name: p.dtype if p.is_data and not p.is_pointer else None
            for p in signature.parameters
        },
        returns=signature.returned_dtype,
        muted=muted,
    )
