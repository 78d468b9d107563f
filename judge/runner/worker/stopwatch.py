"""Timed calls of `solve`, each on other data and a cold cache."""

import time

from msgspec.structs import replace

from judge.runner.protocol import (
    HEADER_BYTES,
    POISON,
    Buffer,
    CallReport,
    Done,
    Probe,
    Probed,
    Sample,
    Stage,
    Time,
)
from judge.runner.worker.executor import Executor

# How long atomics take depends, by several percent, on the slice of L2 that their address falls
# in. So small outputs move from call to call, as the interposer moves small allocations.
SMALL_BYTES, PLACES, PLACE_STEP = 64 << 10, 64, 4096 + 256


class Stopwatch:
    """Keeps on the device a long run of values for each input; each call gets a window of it."""

    def __init__(self, executor: Executor, request: Stage) -> None:
        self._executor, self._invocation = executor, request.invocation
        self._flush_bytes, self._last_place = request.flush_bytes, -1
        device = executor.device
        self._homes, self._runs, self._kept = {}, {}, {}
        for buffer in self._invocation.buffers:
            name = buffer.name
            room = buffer.bytes + (PLACES * PLACE_STEP if _moves(buffer) else 0)
            self._homes[name] = executor.memory_of(buffer).allocate(room)
            if buffer.memory == "device":
                executor.interposer.name_buffer(self._homes[name], room, name)
            if buffer.starts == "given":
                self._runs[name] = device.allocate(buffer.given_bytes)
            if buffer.role != "in":
                self._kept[name] = device.allocate(buffer.bytes)
        self._flush = device.allocate(request.flush_bytes)
        self.refill(request)

    def fits(self, request: Stage) -> bool:
        return request.invocation.buffers == self._invocation.buffers

    def refill(self, request: Stage) -> None:
        """Take the values and the arguments of a request that fits."""
        executor, self._invocation = self._executor, request.invocation
        for buffer in self._invocation.buffers:
            if buffer.name in self._runs:
                given = executor.shared + buffer.offset
                executor.device.upload(self._runs[buffer.name], given, buffer.given_bytes)

    def time(self, request: Time) -> CallReport:
        executor, device, buffers = self._executor, self._executor.device, self._invocation.buffers
        step = request.place % PLACES * PLACE_STEP
        live = {b.name: self._homes[b.name] + step * _moves(b) for b in buffers}
        for buffer in buffers:
            name, size = buffer.name, buffer.bytes
            if name in self._runs:
                put = device.copy if buffer.memory == "device" else device.download
                put(live[name], self._runs[name] + request.shifts[name], size)
            else:
                byte = 0 if buffer.starts == "zero" else POISON
                executor.memory_of(buffer).fill(live[name], byte, size)
        solve = executor.bind(self._invocation, live, None)
        returned, synchronize, clock = (
            executor.interposer.returned,
            device.synchronize,
            time.perf_counter_ns,
        )
        if request.place == self._last_place:
            executor.interposer.stay()
        self._last_place = request.place
        executor.interposer.begin(poison=False, pool=True, cap=self._invocation.memory_cap)
        device.fill(self._flush, 0, self._flush_bytes)
        synchronize()

        paused = executor.paused_nanoseconds
        start = clock()
        solve()
        returned()
        fault = synchronize()
        elapsed = clock() - start - (executor.paused_nanoseconds - paused)

        # Keep a copy of the outputs now, so that work that finishes later cannot mend them.
        for buffer in buffers:
            if not fault and (name := buffer.name) in self._kept:
                keep = device.copy if buffer.memory == "device" else device.upload
                keep(self._kept[name], live[name], buffer.bytes)
        return replace(executor.finish(), nanoseconds=elapsed)

    def sample(self, request: Sample) -> Done:
        to, kept = self._executor.shared + HEADER_BYTES, self._kept[request.output]
        for index, start in enumerate(request.starts):
            self._executor.device.download(to + index * request.bytes, kept + start, request.bytes)
        return Done()

    def probe(self, request: Probe) -> Probed:
        time.sleep(request.pause)
        start = time.perf_counter_ns()
        self._executor.device.fill(self._flush, 0, 256)
        self._executor.device.synchronize()
        return Probed(time.perf_counter_ns() - start)


def _moves(buffer: Buffer) -> bool:
    return buffer.role != "in" and buffer.bytes <= SMALL_BYTES
