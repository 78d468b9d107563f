"""Timed calls of `solve`, each on other data and a cold cache."""

import time

from judge.runner.worker.executor import POISON, Executor, Message

# How long atomics take depends, by several percent, on the slice of L2 that their address falls
# in. So small outputs move from call to call, as the layer moves small allocations.
SMALL_BYTES, PLACES, PLACE_STEP = 64 << 10, 64, 4096 + 256


class Stopwatch:
    """Keeps on the device a long run of values for each input; each call gets a window of it."""

    def __init__(self, executor: Executor, request: Message) -> None:
        self._executor, self._request = executor, request
        device = executor.device
        self._homes, self._runs, self._kept = {}, {}, {}
        self._calls = 0
        for buffer in request["buffers"]:
            name = buffer["name"]
            room = buffer["bytes"] + (PLACES * PLACE_STEP if _moves(buffer) else 0)
            self._homes[name] = device.allocate(room)
            executor.interposer.name_buffer(self._homes[name], room, name)
            if buffer["starts"] == "given":
                self._runs[name] = device.allocate(buffer["run_bytes"])
                device.upload(
                    self._runs[name], executor.shared + buffer["offset"], buffer["run_bytes"]
                )
            if buffer["role"] != "in":
                self._kept[name] = device.allocate(buffer["bytes"])
        self._flush = device.allocate(request["flush_bytes"])

    def time(self, request: Message) -> Message:
        executor, device, buffers = self._executor, self._executor.device, self._request["buffers"]
        self._calls += 1
        step = self._calls % PLACES * PLACE_STEP
        live = {b["name"]: self._homes[b["name"]] + step * _moves(b) for b in buffers}
        for buffer in buffers:
            name, size = buffer["name"], buffer["bytes"]
            if name in self._runs:
                device.copy(live[name], self._runs[name] + request["shifts"][name], size)
            else:
                device.fill(live[name], 0 if buffer["starts"] == "zero" else POISON, size)
        solve = executor.bind(self._request, live)
        returned, synchronize, clock = (
            executor.interposer.returned,
            device.synchronize,
            time.perf_counter_ns,
        )
        executor.interposer.begin(poison=False, pool=True, cap=self._request["memory_cap"])
        device.fill(self._flush, 0, self._request["flush_bytes"])
        synchronize()

        paused = executor.paused_nanoseconds
        start = clock()
        solve()
        returned()
        fault = synchronize()
        elapsed = clock() - start - (executor.paused_nanoseconds - paused)

        # What the outputs hold now is what gets checked, whatever may still be on its way.
        for buffer in buffers:
            if not fault and (name := buffer["name"]) in self._kept:
                device.copy(self._kept[name], live[name], buffer["bytes"])
        return {**executor.finish(), "nanoseconds": elapsed}

    def sample(self, request: Message) -> Message:
        """Download stretches of the last call's outputs."""
        for name, start, size, offset in request["windows"]:
            self._executor.device.download(
                self._executor.shared + offset, self._kept[name] + start, size
            )
        return {}

    def probe(self, request: Message) -> Message:
        """Time a trivial operation after a pause. It waits if another program has the GPU."""
        time.sleep(request["pause"])
        start = time.perf_counter_ns()
        self._executor.device.fill(self._flush, 0, 256)
        self._executor.device.synchronize()
        return {"nanoseconds": time.perf_counter_ns() - start}


def _moves(buffer: Message) -> bool:
    return bool(buffer["role"] != "in" and buffer["bytes"] <= SMALL_BYTES)
